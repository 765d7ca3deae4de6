import { binaryArray } from '../binary-arrays.js';
import type { Queryable } from '../database.js';
import { spanOf, toMs } from './sql.js';

export interface EventBody {
  occurredAtMs: number;
  data: Buffer;
  traceparent?: string | null;
}

/** Each body once. The times narrow the search to their partitions. */
export async function loadBodies(
  database: Queryable,
  events: readonly { eventSeq: number; createdAtMs: number }[],
): Promise<Map<number, EventBody>> {
  const seqs = new Set(events.map(({ eventSeq }) => eventSeq));
  const times = events.map(({ createdAtMs }) => createdAtMs);
  const { rows } = await database.query<Omit<EventBody, 'data'> & { eventSeq: number; data: string }>(
    `select event_seq as "eventSeq", ${toMs('occurred_at')} as "occurredAtMs", data, traceparent
     from hookrail.event_bodies
     where event_seq = any($1::bigint[]) and created_at between $2 and $3`,
    [binaryArray('bigint', [...seqs]), ...spanOf(times)],
  );
  return new Map(
    rows.map(({ eventSeq, occurredAtMs, data, traceparent }) => [
      eventSeq,
      { occurredAtMs, data: Buffer.from(data), traceparent },
    ]),
  );
}
