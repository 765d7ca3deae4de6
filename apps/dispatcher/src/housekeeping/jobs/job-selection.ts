import type { Queryable } from '#database/database.js';
import { loadBodies } from '#database/statements/bodies.js';
import type { StoredEvent } from '#database/statements/missed.js';
import type { StoredOptions } from '#domain/endpoint-options.js';
import { Candidate, isTooEarly, needsData } from '#domain/selection.js';

const MOST_BYTES_READ = 8 * 1024 * 1024;

export interface Selection {
  wanted: StoredEvent[];
  /** The last event that was judged, if there were too many bytes to read all. */
  end: StoredEvent | undefined;
}

/** The events that an endpoint's options let through. Those whose body has expired stay, to be counted as such. */
export async function selectEvents(
  transaction: Queryable,
  options: StoredOptions,
  events: StoredEvent[],
  sizes: Map<number, number>,
): Promise<Selection> {
  const isRead = ({ eventSeq }: StoredEvent) => needsData(options) && sizes.has(eventSeq);
  let bytes = 0;
  const end = events.find(
    (event) => isRead(event) && (bytes += sizes.get(event.eventSeq)!) >= MOST_BYTES_READ,
  );
  const judged = end ? events.slice(0, events.indexOf(end) + 1) : events;
  const toRead = judged.filter(isRead);
  const bodies = toRead.length > 0 ? await loadBodies(transaction, toRead) : undefined;

  const wanted = judged.filter(({ eventSeq, occurredAtMs }) => {
    const data = bodies?.get(eventSeq)?.data;
    if (needsData(options) && !data) return !isTooEarly(options, occurredAtMs);
    return !new Candidate(data, occurredAtMs).whyExcluded(options);
  });
  return { wanted, end };
}
