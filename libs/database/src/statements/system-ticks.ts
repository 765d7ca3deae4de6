import type { Queryable } from '../database.js';
import { fromMs, toMs } from './sql.js';

export const TICK_MS = 10_000;

export interface Traffic {
  atMs: number;
  succeeded: number;
  failed: number;
  exhausted: number;
  totalMs: number;
}

/** SQL that adds a table of figures to the present tick. */
export const addToTick = (figures: string): string => `
  insert into hookrail.system_ticks as stored (at, succeeded, failed, exhausted, total_ms)
  select ${fromMs(`(${toMs('now()')} / ${TICK_MS} * ${TICK_MS})`)},
    sum(succeeded), sum(failed), sum(exhausted), sum("totalMs")
  from ${figures} having count(*) > 0
  on conflict (at) do update
  set succeeded = stored.succeeded + excluded.succeeded, failed = stored.failed + excluded.failed,
    exhausted = stored.exhausted + excluded.exhausted, total_ms = stored.total_ms + excluded.total_ms`;

/** Ticks summed up in longer steps. Only the steps that had attempts. */
export async function readTraffic(database: Queryable, sinceMs: number, stepMs: number): Promise<Traffic[]> {
  const { rows } = await database.query<Traffic>(
    `select ${toMs('at')} / $2 * $2 as "atMs", sum(succeeded)::bigint as succeeded, sum(failed)::bigint as failed,
       sum(exhausted)::bigint as exhausted, sum(total_ms)::bigint as "totalMs"
     from hookrail.system_ticks where at >= $1 group by 1`,
    [new Date(sinceMs), stepMs],
  );
  return rows;
}

/** The longest chart shows a day. */
export async function expireTicks(database: Queryable): Promise<void> {
  await database.query(`delete from hookrail.system_ticks where at < now() - interval '25 hours'`);
}
