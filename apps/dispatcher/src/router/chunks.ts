import type { FetchedRecord, PartitionBatch } from '#kafka/fetched-records.js';

const MOST_RECORDS = 700;
const MOST_BYTES = 4 * 1024 * 1024;

/**
 * A fetch in parts of a bounded size. Partitions take turns, so that a part holds a few records for each of
 * many endpoints, which can all be sent at once, and a busy partition delays no other.
 */
export function* inChunks(batches: PartitionBatch[]): Generator<FetchedRecord[]> {
  const longest = Math.max(...batches.map(({ records }) => records.length));
  let chunk: FetchedRecord[] = [];
  let bytes = 0;
  for (let turn = 0; turn < longest; turn++) {
    for (const { records } of batches) {
      const record = records[turn];
      if (!record) continue;
      bytes += record.value?.length ?? 0;
      if (chunk.push(record) < MOST_RECORDS && bytes < MOST_BYTES) continue;
      yield chunk;
      [chunk, bytes] = [[], 0];
    }
  }
  if (chunk.length > 0) yield chunk;
}

/** The last record of each partition, among records of one topic. */
export function lastOfEachPartition(read: { record: FetchedRecord }[]): FetchedRecord[] {
  const last = new Map<number, FetchedRecord>();
  for (const { record } of read) last.set(record.partition, record);
  return [...last.values()].sort((a, b) => a.partition - b.partition);
}
