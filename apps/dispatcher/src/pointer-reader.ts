import { decodePointers, type PointerRecord } from '#domain/pointer.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import { reportFault } from '#runtime/log.js';

/** An unreadable record is passed over. It can lose nothing, as the sweep finds whatever is due. */
export function readPointerRecord({ topic, value }: FetchedRecord): PointerRecord {
  const record = decodePointers(value);
  if (!record) reportFault(`Skipping a record on ${topic}`, 'This release of Hookrail did not write it');
  return record ?? { pointers: [] };
}
