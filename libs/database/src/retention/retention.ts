import type { Settings } from '#runtime/settings.js';
import type { Database } from '../database.js';
import { expireTicks } from '../statements/system-ticks.js';
import { partitionedTables } from '../time-partitions.js';
import { expirePartitions } from './expire-partitions.js';
import {
  expireDeletedEndpoints,
  expireEndpointHours,
  expireEvents,
  expireRejections,
  expireRows,
} from './expire-rows.js';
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
    const steps = [
      ...partitionedTables.map(
        (table) => () => expirePartitions(database, table, retentionMs[table.clock], pass),
      ),
      () => expireRejections(database.general, cutoffs, signal),
      () => expireRows(database.general, 'jobs', cutoffs.log, signal),
      () => expireRows(database.general, 'audit_entries', cutoffs.log, signal),
      () => expireRows(database.general, 'erased_events', cutoffs.log, signal),
      () => expireRows(database.general, 'portal_sessions', new Date(nowMs), signal),
      () => expireEndpointHours(database.general, cutoffs.log, signal),
      () => expireTicks(database.general),
      () => expireEvents(database.general, cutoffs.log, signal),
      () => expireDeletedEndpoints(database.general, cutoffs.log, signal),
    ];
    for (const step of steps) await pass.attempt(step());
  });
  return pass.isComplete;
}
