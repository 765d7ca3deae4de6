import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { eraseDeletedWorkspaces } from '#database/retention/erase-workspace.js';
import { bodyRetentionMs, enforceRetention } from '#database/retention/retention.js';
import { cancelChunkOf, findEndpointsToCancel, settleEpochs } from '#database/statements/cancellations.js';
import { ensurePartitions } from '#database/time-partitions.js';
import { Routine } from '#runtime/routine.js';
import { SETTINGS } from '#runtime/settings.js';
import { PointerPost } from '../pointer-post.js';
import type { DispatcherSettings } from '../settings.js';

/** The database's upkeep. Each chore is safe with any number of dispatchers. */
@Injectable()
export class Chores implements OnModuleInit, OnModuleDestroy {
  private readonly routines: Routine[];

  constructor(database: Database, pointers: PointerPost, @Inject(SETTINGS) settings: DispatcherSettings) {
    const retentionIntervalMs = Math.min(Math.max(bodyRetentionMs(settings) / 20, 1000), 300_000);
    // A busy table is usually free a moment later, but a backup keeps it for hours.
    let retryMs = 0;
    this.routines = [
      new Routine('create time partitions', 60_000, () => ensurePartitions(database)),
      new Routine('remove what has expired', retentionIntervalMs, async (signal) => {
        const isComplete = await enforceRetention(database, settings, signal);
        retryMs = isComplete ? 0 : Math.min(retryMs * 1.5 + 250, retentionIntervalMs);
        return retryMs || undefined;
      }),
      new Routine('erase deleted workspaces', 5000, (signal) => eraseDeletedWorkspaces(database, signal)),
      new Routine('settle cancellations', 10_000, () => settleEpochs(database.general)),
      new Routine('cancel deliveries', 1000, async (signal) => {
        const endpoints = await findEndpointsToCancel(database.general);
        for (const endpoint of endpoints) {
          if (!signal.aborted) void pointers.send(await cancelChunkOf(database.general, endpoint));
        }
        return endpoints.length > 0 ? 0 : undefined;
      }),
    ];
  }

  onModuleInit(): void {
    for (const routine of this.routines) routine.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.routines.map((routine) => routine.stop()));
  }
}
