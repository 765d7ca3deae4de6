import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import type { Pointer } from '#domain/pointer.js';
import type { Assignment } from '#kafka/assignment.js';
import { OnAssigned, OnFetched } from '#kafka/batch-transport.js';
import { Cluster } from '#kafka/cluster.js';
import type { PartitionBatch } from '#kafka/fetched-records.js';
import { nextHopRecords } from '#kafka/pointer-records.js';
import { Publisher } from '#kafka/publisher.js';
import { pause, persist } from '#runtime/persist.js';
import { Clock } from '../clock.js';
import { metrics } from '../metrics.js';
import { readPointerRecord } from '../pointer-reader.js';

/** Gathers a busy rung's hops into fewer sends. */
const SHORTEST_SLEEP_MS = 50;
/** A long timer would drift from the database's clock. */
const LONGEST_SLEEP_MS = 60_000;

interface Waiting {
  offset: number;
  leavesAt: number;
  pointers: Pointer[];
}

/**
 * Keeps each pointer on its rung for that rung's delay, and then sends it on its next hop. As all records
 * of a rung wait equally long, they leave in the order in which they came.
 */
@Controller()
export class LadderController {
  constructor(
    private readonly cluster: Cluster,
    private readonly publisher: Publisher,
    private readonly clock: Clock,
  ) {}

  @OnAssigned('ladder')
  assigned(): Promise<void> {
    return this.clock.ready();
  }

  @OnFetched('ladder')
  async fetched(@Payload() batches: PartitionBatch[], @Ctx() assignment: Assignment): Promise<void> {
    const rungs = batches.map((batch) => ({ batch, waiting: this.read(batch) }));
    // Holding waits until nothing can fail: after a failure, the batches are fetched again.
    await Promise.all(rungs.map(({ batch, waiting }) => this.forwardDue(batch, waiting, assignment)));
    for (const { batch, waiting } of rungs) {
      if (waiting.length > 0) void this.waitOut(batch, waiting, assignment);
    }
  }

  private read({ topic, records }: PartitionBatch): Waiting[] {
    const { delayMs } = this.cluster.topics.rungByTopic.get(topic)!;
    const now = this.clock.now();
    return records.map((record) => {
      const { sentAt = 0, pointers } = readPointerRecord(record);
      return { offset: record.offset, leavesAt: Math.min(sentAt, now) + delayMs, pointers };
    });
  }

  /** The fetched records wait in memory while their partition is paused, so they are fetched only once. */
  private async waitOut(batch: PartitionBatch, waiting: Waiting[], assignment: Assignment): Promise<void> {
    const { signal } = assignment;
    assignment.hold(batch);
    while (waiting[0] && !signal.aborted) {
      const leftMs = waiting[0].leavesAt - this.clock.now();
      await pause(Math.min(Math.max(leftMs, SHORTEST_SLEEP_MS), LONGEST_SLEEP_MS), signal);
      await persist(
        'move retries along the ladder',
        () => this.forwardDue(batch, waiting, assignment),
        signal,
      );
    }
    assignment.release(batch);
  }

  private async forwardDue(batch: PartitionBatch, waiting: Waiting[], assignment: Assignment): Promise<void> {
    const now = this.clock.now();
    const firstNotDue = waiting.findIndex(({ leavesAt }) => leavesAt > now);
    const due = waiting.slice(0, firstNotDue < 0 ? undefined : firstNotDue);
    if (due.length === 0) return;

    // Publish first: a crash here repeats a pointer instead of losing it.
    const pointers = due.flatMap((record) => record.pointers);
    await this.publisher.publish(nextHopRecords(this.cluster.topics, pointers, now));
    metrics.hops.inc(pointers.length);
    waiting.splice(0, due.length);
    assignment.markDone(batch, due.at(-1)!.offset + 1);
  }
}
