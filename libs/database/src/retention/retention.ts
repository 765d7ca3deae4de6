import { HOUR_MS } from '#domain/attempt-figures.js';
import type { Settings } from '#runtime/settings.js';
import type { Database } from '../database.js';
import { TICK_RETENTION_MS } from '../statements/system-ticks.js';
import { partitionedTables } from '../time-partitions.js';
import { expirePartitions } from './expire-partitions.js';
import { expireDeletedEndpoints, expireEvents, expireRejections, expireRows } from './expire-rows.js';
import { Pass } from './pass.js';

export type RetentionSettings = Pick<Settings, 'HOOKRAIL_BODY_RETENTION' | 'HOOKRAIL_LOG_RETENTION'>;

/** A body never outlives its row. */
export const bodyRetentionMs = (settings: RetentionSettings): number =>
  Math.min(settings.HOOKRAIL_BODY_RETENTION, settings.HOOKRAIL_LOG_RETENTION);

/** Removes what has expired, unless another process is at it. Answers false if some of it has to wait. */
export async function enforceRetention(
  database: Database,
  settings: RetentionSettings,
  signal: AbortSignal,
): Promise<boolean> {
  const pass = new Pass(signal);
  const retentionMs = { body: bodyRetentionMs(settings), log: settings.HOOKRAIL_LOG_RETENTION };
  await database.general.ifFree('retention', async () => {
    const nowMs = await database.now();
    const cutoffs = { body: new Date(nowMs - retentionMs.body), log: new Date(nowMs - retentionMs.log) };
    const rowsOf = (table: string, column: string, ageMs: number) => () =>
      expireRows(database.general, { table, column, cutoff: new Date(nowMs - ageMs) }, signal);
    const steps = [
      ...partitionedTables.map(
        (table) => () => expirePartitions(database, table, retentionMs[table.clock], pass),
      ),
      () => expireRejections(database.general, cutoffs, signal),
      rowsOf('jobs', 'finished_at', retentionMs.log),
      rowsOf('audit_entries', 'created_at', retentionMs.log),
      rowsOf('erased_events', 'created_at', retentionMs.log),
      rowsOf('portal_sessions', 'expires_at', 0),
      // An hour's figures go once all of that hour has expired.
      rowsOf('endpoint_hours', 'hour', retentionMs.log + HOUR_MS),
      rowsOf('system_ticks', 'at', TICK_RETENTION_MS),
      () => expireEvents(database.general, cutoffs.log, signal),
      () => expireDeletedEndpoints(database.general, cutoffs.log, signal),
    ];
    for (const step of steps) await pass.attempt(step());
  });
  return pass.isComplete;
}
