/** Whether an endpoint's options let an event through. The router and jobs both decide here. */
import type { StoredOptions } from './endpoint-options.js';
import { compileFilter, type FilterTest } from './filters/compile-filter.js';
import type { Filter } from './filters/filter-schema.js';

export type Exclusion = 'FILTERED_OUT';

/** Options are read anew for each version of an endpoint, and take their compiled filter with them. */
const compiled = new WeakMap<Filter, FilterTest>();

/** Whether the options can exclude an event at all. */
export const isSelective = (options: StoredOptions): boolean => needsData(options);

export const needsData = ({ filter }: StoredOptions): boolean => filter != null;

/** An event that is offered to endpoints. Its data is parsed at most once, however many of them look at it. */
export class Candidate {
  private parsed: unknown;

  /** `data` may be left out where the options do not need it. */
  constructor(private readonly data: Buffer | undefined) {}

  whyExcluded({ filter }: StoredOptions): Exclusion | undefined {
    return filter && !this.matches(filter) ? 'FILTERED_OUT' : undefined;
  }

  private matches(filter: Filter): boolean {
    let test = compiled.get(filter);
    if (!test) compiled.set(filter, (test = compileFilter(filter)));
    const data = this.data!;
    if (this.parsed === undefined) this.parsed = JSON.parse(data.toString());
    return test(this.parsed, data.length);
  }
}
