import { Controller } from '@nestjs/common';
import type { Pointer } from '#domain/pointer.js';
import type { Assignment } from '#kafka/assignment.js';
import { OnAssigned, OnFetched } from '#kafka/batch-transport.js';
import type { PartitionBatch } from '#kafka/fetched-records.js';
import { Clock } from '../clock.js';
import { readPointerRecord } from '../pointer-reader.js';
import { Lanes } from './lanes.js';
import { Ownership } from './ownership.js';
import { Sweep } from './sweep.js';

/** The ladder hands a pointer over in its last second. One that is further off is left to the sweep. */
const LONGEST_TIMER_MS = 10_000;

/** Hands each pointer to its endpoint's lane and returns. It never waits for a receiver. */
@Controller()
export class SenderController {
  constructor(
    private readonly lanes: Lanes,
    private readonly ownership: Ownership,
    private readonly sweep: Sweep,
    private readonly clock: Clock,
  ) {}

  @OnAssigned('sender')
  async assigned(assignment: Assignment): Promise<void> {
    await this.clock.ready();
    await this.ownership.claim(assignment);
    this.sweep.rebuildLanes();
  }

  @OnFetched('sender')
  fetched(batches: PartitionBatch[]): void {
    const now = this.clock.now();
    for (const record of batches.flatMap(({ records }) => records)) {
      for (const pointer of readPointerRecord(record).pointers) this.offerWhenDue(pointer, now);
    }
  }

  private offerWhenDue(pointer: Pointer, now: number): void {
    const leftMs = pointer.dueAt - now;
    if (leftMs <= 0) this.lanes.offer(pointer);
    else if (leftMs < LONGEST_TIMER_MS) {
      setTimeout(() => this.offerWhenDue(pointer, this.clock.now()), Math.ceil(leftMs)).unref();
    }
  }
}
