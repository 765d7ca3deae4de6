import { Inject, Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { countKnownPartitions } from '#database/statements/delivery-partitions.js';
import { Cluster } from '#kafka/cluster.js';
import { recreatePointerTopics } from '#kafka/ensure-topics.js';
import { log } from '#runtime/log.js';
import { SETTINGS } from '#runtime/settings.js';
import type { DispatcherSettings } from './settings.js';

/** The deliveries and delay topics hold nothing that the database lacks, so they can simply be made again. */
@Injectable()
export class PointerTopics {
  private restoring: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    @Inject(SETTINGS) private readonly settings: DispatcherSettings,
  ) {}

  restore(): Promise<void> {
    return (this.restoring ??= this.recreate().finally(() => (this.restoring = undefined)));
  }

  private async recreate(): Promise<void> {
    // Each endpoint's partition is fixed, so the topic needs as many as it had.
    const partitions = await countKnownPartitions(this.database.general);
    if (partitions === 0) return;
    const topics = await recreatePointerTopics(this.cluster, {
      ...this.settings,
      HOOKRAIL_PARTITIONS: partitions,
    });
    if (topics.length > 0) log.warn({ topics }, 'Made missing topics again; the sweep finds what they held');
  }
}
