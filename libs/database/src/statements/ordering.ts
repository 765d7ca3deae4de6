/**
 * Ordered deliveries that share a key stand in line, and only the head has a due time. Whoever adds to a line
 * or takes from it holds the endpoint's lock, and promotes before letting go.
 */
import type { Pointer } from '#domain/pointer.js';
import type { Pool, Queryable } from '../database.js';
import { statement } from '../statement.js';
import { lockEndpoints } from './health.js';
import { AS_POINTER, NOW, asksForOrder } from './sql.js';

const RELEASE_CHUNK = 1000;

export interface Line {
  endpoint: string;
  orderingKey: string | null | undefined;
}

/** SQL for the first in a line: its head if it has one. */
export const firstInLine = (endpoint: string, key: string): string => `
  select id, due_at, position from hookrail.open_deliveries
  where endpoint_id = ${endpoint} and ordering_key = ${key} and is_ordered
  order by due_at is null, position limit 1`;

const promote = statement<readonly Line[], Pointer>('promote-heads', (given) => {
  const line = given.table('line', (lines) => lines, { endpoint: 'text', orderingKey: 'text' });
  return `
    update hookrail.open_deliveries set due_at = ${NOW} where id = any(array(
      select first.id from (select distinct endpoint, "orderingKey" from ${line}) line,
        lateral (${firstInLine('line.endpoint', 'line."orderingKey"')}) first
      where first.due_at is null and (
        first.position >= (select held_from from hookrail.endpoint_health where endpoint_id = line.endpoint)
      ) is not true
    ))
    ${AS_POINTER}`;
});

/** Gives a head to each of these lines that lacks one. */
export async function promoteHeads(transaction: Queryable, lines: readonly Line[]): Promise<Pointer[]> {
  return lines.length > 0 ? promote(transaction, lines) : [];
}

/** Makes a change to these lines under their endpoints' locks. With no lines it costs nothing extra. */
export async function changingLines<Result>(
  pool: Pool,
  lines: readonly Line[],
  change: (database: Queryable) => Promise<Result>,
): Promise<[Result, heads: Pointer[]]> {
  if (lines.length === 0) return [await change(pool), []];
  return pool.transaction(async (transaction) => {
    await lockEndpoints(transaction, [...new Set(lines.map(({ endpoint }) => endpoint))]);
    return [await change(transaction), await promote(transaction, lines)];
  });
}

/** Keeps deliveries that are created from now on behind those that a catch-up will add. */
export async function holdLines(transaction: Queryable, endpoint: string): Promise<void> {
  await transaction.query(
    `update hookrail.endpoint_health set held_from = coalesce(held_from, nextval('hookrail.event_seq'))
     where endpoint_id = $1`,
    [endpoint],
  );
}

const RELEASABLE = `
  select endpoint.id, held_from as "heldFrom", ${asksForOrder('options')} as "isOrdered"
  from hookrail.endpoint_health join hookrail.endpoints endpoint on endpoint.id = endpoint_id
  where held_from is not null and not (${asksForOrder('options')} and exists (
    select from hookrail.jobs
    where endpoint_id = endpoint.id and status = 'RUNNING' and kind = 'catchUp' and not is_dry_run
  ))`;

/** Endpoints whose catch-up has ended, or that are no longer ordered. */
export async function findReleasable(database: Queryable): Promise<string[]> {
  return (await database.query<{ id: string }>(RELEASABLE)).rows.map(({ id }) => id);
}

/** Lets the next chunk of an endpoint's held deliveries go. */
export function releaseLines(pool: Pool, endpoint: string): Promise<Pointer[]> {
  return pool.transaction(async (transaction) => {
    await lockEndpoints(transaction, [endpoint]);
    const { rows: held } = await transaction.query<{ heldFrom: number; isOrdered: boolean }>(
      `${RELEASABLE} and endpoint.id = $1`,
      [endpoint],
    );
    if (!held[0]) return [];
    const { rows } = await transaction.query<Line & { id: string; position: number }>(
      `select id, endpoint_id as endpoint, ordering_key as "orderingKey", position from hookrail.open_deliveries
       where endpoint_id = $1 and due_at is null and position >= $2 order by due_at, position limit ${RELEASE_CHUNK}`,
      [endpoint, held[0].heldFrom],
    );
    const last = rows[RELEASE_CHUNK - 1];
    await transaction.query('update hookrail.endpoint_health set held_from = $2 where endpoint_id = $1', [
      endpoint,
      last ? last.position + 1 : null,
    ]);
    if (held[0].isOrdered) return promoteHeads(transaction, rows);
    const freed = await transaction.query<Pointer>(
      `update hookrail.open_deliveries set is_ordered = false, due_at = ${NOW} where id = any($1) ${AS_POINTER}`,
      [rows.map(({ id }) => id)],
    );
    return freed.rows;
  });
}
