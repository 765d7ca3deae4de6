import type { Queryable } from '../database.js';
import type { NewRejection } from './store-batch.js';

/** Bounds memory, as each may hold a body of 1 MiB. */
const MOST_BYTES = 4_000_000;

export type UnannouncedRejection = Pick<
  NewRejection,
  'id' | 'key' | 'body' | 'reason' | 'message' | 'isTruncated'
>;

export async function lockUnannouncedRejections(database: Queryable): Promise<UnannouncedRejection[]> {
  const { rows } = await database.query<UnannouncedRejection>(
    `select id, record_key as key, body, reason, message, is_truncated as "isTruncated"
     from (
       select *, sum(coalesce(octet_length(body), 0)) over (order by seq) as bytes
       from (
         select * from hookrail.rejected_events where not is_announced order by seq limit 500 for update skip locked
       ) oldest
     ) sized
     where bytes <= $1 order by seq`,
    [MOST_BYTES],
  );
  return rows;
}

export async function markRejectionsAnnounced(database: Queryable, ids: string[]): Promise<void> {
  await database.query('update hookrail.rejected_events set is_announced = true where id = any($1)', [ids]);
}
