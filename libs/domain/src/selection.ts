/** Whether an endpoint's options let an event through. The router and jobs both decide here. */
import type { StoredOptions } from './endpoint-options.js';
import { compileFilter, type FilterTest } from './filters/compile-filter.js';
import type { Filter } from './filters/filter-schema.js';

export type Exclusion = 'BEFORE_DELIVER_FROM' | 'FILTERED_OUT';

/** Options are read anew for each version of an endpoint, and take their compiled filter with them. */
const compiled = new WeakMap<Filter, FilterTest>();

/** Whether the options can exclude an event at all. */
export const isSelective = (options: StoredOptions): boolean =>
  options.deliverFrom != null || needsData(options);

export const needsData = ({ filter }: StoredOptions): boolean => filter != null;

export const isTooEarly = ({ deliverFrom }: StoredOptions, occurredAtMs: number): boolean =>
  deliverFrom != null && occurredAtMs < Date.parse(deliverFrom);

/** An event that is offered to endpoints. Its data is parsed at most once, however many of them look at it. */
export class Candidate {
  private parsed: unknown;

  /** `data` may be left out where the options do not need it. */
  constructor(
    private readonly data: Buffer | undefined,
    private readonly occurredAtMs: number,
  ) {}

  whyExcluded(options: StoredOptions): Exclusion | undefined {
    if (isTooEarly(options, this.occurredAtMs)) return 'BEFORE_DELIVER_FROM';
    const { filter } = options;
    return filter && !this.matches(filter) ? 'FILTERED_OUT' : undefined;
  }

  private matches(filter: Filter): boolean {
    let test = compiled.get(filter);
    if (!test) compiled.set(filter, (test = compileFilter(filter)));
    if (this.parsed === undefined) this.parsed = JSON.parse(this.data!.toString());
    return test(this.parsed);
  }
}
