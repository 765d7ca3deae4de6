import { Controller } from '@nestjs/common';
import { Database } from '#database/database.js';
import { ensurePartitions } from '#database/time-partitions.js';
import type { Assignment } from '#kafka/assignment.js';
import { OnAssigned, OnFetched } from '#kafka/batch-transport.js';
import type { PartitionBatch } from '#kafka/group-member.js';
import { Publisher } from '#kafka/publisher.js';
import { Router } from './router.js';
import { StoredOffsets, reportExpired } from './stored-offsets.js';

@Controller()
export class RouterController {
  constructor(
    private readonly router: Router,
    private readonly offsets: StoredOffsets,
    private readonly database: Database,
    private readonly publisher: Publisher,
  ) {}

  @OnAssigned('router')
  async assigned(assignment: Assignment): Promise<void> {
    await Promise.all([
      this.offsets.resume(assignment),
      ensurePartitions(this.database),
      this.publisher.connect(),
    ]);
  }

  @OnFetched('router')
  async fetched(batches: PartitionBatch[]): Promise<void> {
    await this.router.route(batches.flatMap(({ records }) => records));
    for (const batch of batches) reportExpired(batch, batch.skipped);
  }
}
