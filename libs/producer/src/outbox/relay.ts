import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { isRecordRefusal } from '#kafka/publish-failure.js';
import type { EventsTopic } from '../events-topic.js';
import type { OutboxStore, StoredRecord } from './outbox-store.js';

const MOST_BATCH_EVENTS = 2000;
const REST_AFTER_FAULT_MS = 1000;
const STOP_WITHIN_MS = 5000;
const UNDEFINED_TABLE = '42P01';

const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {});

/**
 * Sends the oldest rows, and deletes them once Kafka has them. The lease only saves repeated work. Relays that
 * overlap each send a key's events from its oldest on, so first copies stay in order, and Hookrail drops the rest.
 */
export class Relay {
  private readonly logger = new Logger('HookrailOutbox');
  private readonly stopping = new AbortController();
  private resting = new AbortController();
  private running: Promise<void> | undefined;
  private batchEvents = MOST_BATCH_EVENTS;
  private fault: string | undefined;

  constructor(
    private readonly store: OutboxStore,
    private readonly topic: EventsTopic,
    private readonly pollIntervalMs: number,
  ) {}

  start(): void {
    this.topic.warmUp();
    this.running ??= this.run().finally(() => this.topic.publisher.close());
  }

  /** Ends the current rest, or skips the next one. */
  wake(): void {
    this.resting.abort();
  }

  /** Sends one last batch, unless that takes too long. The rest waits in the table. */
  async stop(): Promise<void> {
    this.stopping.abort();
    this.wake();
    const waiting = new AbortController();
    await Promise.race([this.running, pause(STOP_WITHIN_MS, waiting.signal)]);
    waiting.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (;;) {
      if (this.resting.signal.aborted) this.resting = new AbortController();
      const isLast = signal.aborted;
      try {
        const hadWork = await this.takeTurn();
        if (hadWork) this.report(undefined);
        if (isLast) return;
        if (!hadWork) await pause(this.pollIntervalMs, this.resting.signal);
      } catch (error) {
        const { code, message } = error as Error & { code?: string };
        const advice = code === UNDEFINED_TABLE ? '; run the migration CreateHookrailOutbox' : '';
        this.report(`${message || code}${advice}`);
        await pause(REST_AFTER_FAULT_MS, signal);
        if (signal.aborted) return;
      }
    }
  }

  private async takeTurn(): Promise<boolean> {
    if (!(await this.store.takeLease())) return false;
    try {
      const batch = await this.store.readOldest(this.batchEvents);
      if (batch.length > 0 && (await this.send(batch))) await this.store.remove(batch);
      return true;
    } finally {
      await this.store.releaseLease();
    }
  }

  private async send(batch: StoredRecord[]): Promise<boolean> {
    try {
      await this.topic.send(batch);
      this.batchEvents = Math.min(2 * this.batchEvents, MOST_BATCH_EVENTS);
      return true;
    } catch (error) {
      const reason = this.topic.describeFailure(error);
      if (!isRecordRefusal(error)) throw new Error(reason);
      // Kafka does not say which record it means. Ever smaller batches single it out.
      this.batchEvents = Math.ceil(batch.length / 2);
      if (batch.length === 1) {
        await this.store.setAside(batch[0]!, reason);
        this.logger.error(`Event ${batch[0]!.id} stays in the outbox, to be tried again: ${reason}`);
      }
      return false;
    }
  }

  /** An outage is logged as it begins, changes and ends. */
  private report(fault: string | undefined): void {
    if (fault === this.fault) return;
    this.fault = fault;
    if (fault) this.logger.error(`Cannot relay events; they wait in the outbox: ${fault}`);
    else this.logger.log('Relaying events again');
  }
}
