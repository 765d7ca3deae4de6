import { rungFor } from '#domain/ladder.js';
import { encodePointers, type Pointer } from '#domain/pointer.js';
import type { OutgoingRecord } from './publisher.js';
import type { Topics } from './topics.js';

const POINTERS_PER_RECORD = 1000;

/** Pointers that are due, for their endpoints' partitions. Sharing records makes them cheap to carry. */
export function duePointerRecords(topics: Topics, pointers: readonly Pointer[]): OutgoingRecord[] {
  const filling = new Map<number, Pointer[]>();
  const groups: Pointer[][] = [];
  for (const pointer of pointers) {
    let group = filling.get(pointer.partition);
    if (!group || group.length === POINTERS_PER_RECORD) {
      filling.set(pointer.partition, (group = []));
      groups.push(group);
    }
    group.push(pointer);
  }
  return groups.map((group) => ({
    topic: topics.deliveries,
    partition: group[0]!.partition,
    value: encodePointers(group),
  }));
}

/** Each pointer's next hop. On a rung it has a record to itself, so that the rung's lag counts retries. */
export function nextHopRecords(
  topics: Topics,
  pointers: readonly Pointer[],
  nowMs: number,
): OutgoingRecord[] {
  const due: Pointer[] = [];
  const waiting: OutgoingRecord[] = [];
  for (const pointer of pointers) {
    const rung = rungFor(pointer.dueAt - nowMs);
    if (rung)
      waiting.push({
        topic: topics.delay(rung),
        key: pointer.endpoint,
        value: encodePointers([pointer], Math.floor(nowMs)),
      });
    else due.push(pointer);
  }
  return [...duePointerRecords(topics, due), ...waiting];
}
