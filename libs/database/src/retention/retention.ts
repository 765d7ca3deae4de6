import type { Settings } from '#runtime/settings.js';
import type { Database } from '../database.js';
import { partitionedTables } from '../time-partitions.js';
import { expirePartitions, reportRetentionFault } from './expire-partitions.js';
import { expireDeletedEndpoints, expireEvents, expireRejections } from './expire-rows.js';

export type RetentionSettings = Pick<Settings, 'HOOKRAIL_BODY_RETENTION' | 'HOOKRAIL_LOG_RETENTION'>;

/** A body never outlives its row. */
export const bodyRetentionMs = (settings: RetentionSettings): number =>
  Math.min(settings.HOOKRAIL_BODY_RETENTION, settings.HOOKRAIL_LOG_RETENTION);

/** Removes what has expired, unless another process is at it. */
export async function enforceRetention(
  database: Database,
  settings: RetentionSettings,
  signal: AbortSignal,
): Promise<void> {
  const retentionMs = { body: bodyRetentionMs(settings), log: settings.HOOKRAIL_LOG_RETENTION };
  await database.general.ifFree('retention', async () => {
    const nowMs = await database.now();
    const cutoffs = { body: new Date(nowMs - retentionMs.body), log: new Date(nowMs - retentionMs.log) };
    const steps = [
      ...partitionedTables.map(
        (table) => () => expirePartitions(database, table, retentionMs[table.clock], signal),
      ),
      () => expireRejections(database.general, cutoffs, signal),
      () => expireEvents(database.general, cutoffs.log, signal),
      () => expireDeletedEndpoints(database.general, cutoffs.log, signal),
    ];
    for (const step of steps) await step().catch(reportRetentionFault);
  });
}
