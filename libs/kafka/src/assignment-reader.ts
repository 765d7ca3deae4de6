import type { EachBatchPayload } from 'kafkajs';
import { Batcher } from '#runtime/batcher.js';
import { log, reportFault } from '#runtime/log.js';
import { pause, persist } from '#runtime/persist.js';
import type { Assignment } from './assignment.js';
import { toRecord, type PartitionBatch } from './fetched-records.js';

export const HEARTBEAT_MS = 1000;
export const RETRY_AFTER_MS = 500;

export interface GroupHandlers {
  /** Runs, again after each failure, before any batch of the assignment is handled. */
  assigned(assignment: Assignment): Promise<unknown>;
  /** Batches that fail here are fetched again. */
  fetched(batches: PartitionBatch[], assignment: Assignment): Promise<unknown>;
}

/** Has the handlers prepare one assignment, and then gives them the partitions of each fetch together. */
export class AssignmentReader {
  isPrepared = false;
  private readonly prepared: Promise<unknown>;
  private readonly batcher = new Batcher<EachBatchPayload>((payloads) => this.handle(payloads));

  constructor(
    readonly assignment: Assignment,
    private readonly name: string,
    private readonly handlers: GroupHandlers,
    private readonly stopping: AbortSignal,
  ) {
    this.prepared = persist(`prepare the ${name}`, () => this.prepare(), assignment.signal);
  }

  /** Returning without resolving an offset has the batch fetched again. */
  async receive(payload: EachBatchPayload): Promise<void> {
    if (this.isPrepared) return this.batcher.add(payload);
    // This batch was fetched before the handler could seek.
    await Promise.race([this.prepared, pause(RETRY_AFTER_MS)]);
  }

  drained(): Promise<void> {
    return this.batcher.drained();
  }

  private async prepare(): Promise<void> {
    await this.handlers.assigned(this.assignment);
    this.isPrepared = true;
    log.info({ partitions: this.assignment.partitions.length }, `The ${this.name} has joined its group`);
  }

  private async handle(all: EachBatchPayload[]): Promise<void> {
    const { assignment } = this;
    const payloads = all.filter((payload) => !payload.isStale());
    if (payloads.length === 0 || assignment.signal.aborted) return;
    // kafkajs has no heartbeat timer. It meets a swallowed rebalance again at its own next heartbeat.
    const heartbeats = setInterval(() => void payloads[0]!.heartbeat().catch(() => {}), HEARTBEAT_MS);
    try {
      await this.handlers.fetched(
        payloads.map((payload) => toBatch(payload, assignment)),
        assignment,
      );
      for (const payload of payloads) {
        if (payload.isStale() || assignment.signal.aborted) continue;
        const lastOffset = payload.batch.lastOffset();
        payload.resolveOffset(lastOffset);
        assignment.advance(payload.batch, Number(lastOffset) + 1);
      }
    } catch (error) {
      reportFault(`The ${this.name} cannot handle its records; trying again`, error);
      await pause(RETRY_AFTER_MS, this.stopping);
    } finally {
      clearInterval(heartbeats);
    }
  }
}

function toBatch({ batch }: EachBatchPayload, assignment: Assignment): PartitionBatch {
  const { topic, partition, fetchedOffset } = batch as typeof batch & { fetchedOffset: string };
  return {
    topic,
    partition,
    skipped: assignment.skippedBefore(batch, Number(fetchedOffset)),
    hasMore: Number(batch.offsetLag()) > 0,
    records: batch.messages.map((message) => toRecord(batch, message)),
  };
}
