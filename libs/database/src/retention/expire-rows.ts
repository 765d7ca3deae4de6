/** Retention for the tables that have no time partitions. */
import { HOUR_MS } from '#domain/attempt-figures.js';
import { binaryArray } from '../binary-arrays.js';
import type { Queryable } from '../database.js';

const CHUNK = 5000;

async function repeat(
  database: Queryable,
  text: string,
  values: unknown[],
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted && (await database.query(text, values)).rowCount === CHUNK);
}

/** An event stays for as long as one of its deliveries is unfinished. */
export async function expireEvents(database: Queryable, cutoff: Date, signal: AbortSignal): Promise<void> {
  const { rows } = await database.query<{ seq: number }>(
    'select distinct event_seq as seq from hookrail.open_deliveries where created_at < $1',
    [cutoff],
  );
  const kept = binaryArray(
    'bigint',
    rows.map(({ seq }) => seq),
  );
  // The index starts with the workspace, so this steps from one workspace's oldest events to the next's.
  const text = `
    with recursive workspace (id) as (
      (select workspace_id from hookrail.events where workspace_id >= $3 order by workspace_id limit 1)
      union all
      select (select workspace_id from hookrail.events where workspace_id > workspace.id order by workspace_id limit 1)
      from workspace where id is not null
    ), deleted as (
      delete from hookrail.events where ctid = any(array(
        select expired.row from workspace, lateral (
          select ctid as row from hookrail.events
          where workspace_id = workspace.id and created_at < $1 and seq <> all($2::bigint[])
          order by created_at limit ${CHUNK}
        ) expired limit ${CHUNK}
      ))
      returning workspace_id
    )
    select count(*), max(workspace_id) as reached from deleted`;
  for (let count = CHUNK, reached = ''; count === CHUNK && !signal.aborted;) {
    const result = await database.query<{ count: number; reached: string }>(text, [cutoff, kept, reached]);
    ({ count, reached } = result.rows[0]!);
  }
}

export async function expireRejections(
  database: Queryable,
  cutoffs: { body: Date; log: Date },
  signal: AbortSignal,
): Promise<void> {
  const oldest = (condition: string) =>
    `id = any(array(select id from hookrail.rejected_events where ${condition} order by created_at limit ${CHUNK}))`;
  await repeat(
    database,
    `delete from hookrail.rejected_events where ${oldest('created_at < $1')}`,
    [cutoffs.log],
    signal,
  );
  await repeat(
    database,
    `update hookrail.rejected_events set body = null, record_key = null, headers = null
     where ${oldest('created_at < $1 and (body is not null or record_key is not null or headers is not null)')}`,
    [cutoffs.body],
    signal,
  );
}

/** A deleted endpoint's row is what keeps its deliveries readable, so it goes after the last of them. */
export async function expireDeletedEndpoints(
  database: Queryable,
  cutoff: Date,
  signal: AbortSignal,
): Promise<void> {
  await repeat(
    database,
    `delete from hookrail.endpoints where id = any(array(
       select id from hookrail.endpoints endpoint
       where deleted_at < $1 and epoch_raised_at is null
         and (select true from hookrail.finished_deliveries where endpoint_id = endpoint.id limit 1) is null
       limit ${CHUNK}
     ))`,
    [cutoff],
    signal,
  );
}

/** Tables whose rows go by one time alone, and no longer change once that has passed. */
const timeColumns = {
  jobs: 'finished_at',
  audit_entries: 'created_at',
  erased_events: 'created_at',
  portal_sessions: 'expires_at',
  endpoint_hours: 'hour',
};

export async function expireRows(
  database: Queryable,
  table: keyof typeof timeColumns,
  cutoff: Date,
  signal: AbortSignal,
): Promise<void> {
  const expired = `select ctid from hookrail.${table} where ${timeColumns[table]} <= $1 limit ${CHUNK}`;
  await repeat(
    database,
    `delete from hookrail.${table} where ctid = any(array(${expired}))`,
    [cutoff],
    signal,
  );
}

/** An hour's figures go once all of that hour has expired. */
export const expireEndpointHours = (database: Queryable, cutoff: Date, signal: AbortSignal): Promise<void> =>
  expireRows(database, 'endpoint_hours', new Date(cutoff.getTime() - HOUR_MS), signal);
