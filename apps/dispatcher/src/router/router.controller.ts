import { Controller, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { readEventRecord } from '#domain/record-version.js';
import type { Assignment } from '#kafka/assignment.js';
import { OnAssigned, OnFetched } from '#kafka/batch-transport.js';
import { Cluster } from '#kafka/cluster.js';
import type { PartitionBatch } from '#kafka/fetched-records.js';
import type { Feed } from './feed.js';
import { Router } from './router.js';
import { StoredOffsets } from './stored-offsets.js';

/** Feeds the router from the events topic. */
@Controller()
export class RouterController implements OnModuleInit, OnModuleDestroy {
  private readonly feed: Feed;

  constructor(
    private readonly router: Router,
    database: Database,
    cluster: Cluster,
  ) {
    this.feed = { offsets: new StoredOffsets(database, cluster), read: readEventRecord };
  }

  onModuleInit(): void {
    this.feed.offsets.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.feed.offsets.stop();
  }

  @OnAssigned('router')
  assigned(assignment: Assignment): Promise<void> {
    return this.router.prepare(this.feed, assignment);
  }

  @OnFetched('router')
  fetched(batches: PartitionBatch[]): Promise<void> {
    return this.router.route(this.feed, batches);
  }
}
