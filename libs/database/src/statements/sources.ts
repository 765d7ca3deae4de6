import type { Mapping } from '#domain/sources/mapping.js';
import type { Queryable } from '../database.js';
import { routingVersion, type StoredOffset } from './routing.js';
import { columns, toMs } from './sql.js';

export interface StoredSource {
  id: string;
  name: string;
  topic: string;
  mapping: Mapping;
  /** Records from before this time are passed over. */
  notBeforeMs: number | null;
  /** What its version is kept under. No workspace's id has a space. */
  scope: string;
  version: number;
}

export async function loadSources(database: Queryable): Promise<StoredSource[]> {
  const { rows } = await database.query<StoredSource>(
    `select id, name, topic, mapping, case when starts_later then ${toMs('starts_at')} end as "notBeforeMs",
       'source ' || id as scope, ${routingVersion(`'source ' || id`)} as version
     from hookrail.sources`,
  );
  return rows;
}

/** Makes changes to one source take turns, also before it has a row. */
export async function lockSource(transaction: Queryable, name: string): Promise<void> {
  await transaction.query(`select pg_advisory_xact_lock(hashtextextended('hookrail source ' || $1, 0))`, [
    name,
  ]);
}

export async function storeStart(
  database: Queryable,
  sourceId: string,
  start: StoredOffset[],
): Promise<void> {
  await database.query(
    `insert into hookrail.topic_offsets (topic, partition, next_offset, record_time_ms, source_id)
     select *, $5 from unnest($1::text[], $2::int[], $3::bigint[], $4::bigint[])`,
    [...columns(start, 'topic', 'partition', 'nextOffset', 'timestamp'), sourceId],
  );
}
