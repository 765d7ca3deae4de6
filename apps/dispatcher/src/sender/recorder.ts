import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { isolateFaults } from '#database/isolate-faults.js';
import { recordOutcomes, type Applied, type Transitions } from '#database/statements/outcomes.js';
import type { Pointer } from '#domain/pointer.js';
import { Cluster } from '#kafka/cluster.js';
import { nextHopRecords } from '#kafka/pointer-records.js';
import { Publisher } from '#kafka/publisher.js';
import { Batcher } from '#runtime/batcher.js';
import { reportFault } from '#runtime/log.js';
import { persist } from '#runtime/persist.js';
import { Clock } from '../clock.js';
import { metrics } from '../metrics.js';
import { isSuccess, type Outcome } from './outcome.js';

const MOST_PER_WRITE = 1000;
/** Past this many outcomes waiting for the database, no more requests start. */
const MOST_UNRECORDED = 4000;
const SHUTDOWN_GRACE_MS = 20_000;

/** Writes outcomes in groups, and puts each retry on the ladder. */
@Injectable()
export class Recorder {
  private readonly batcher = new Batcher<Outcome>(
    (outcomes) => this.writeThroughOutages(outcomes),
    MOST_PER_WRITE,
  );
  private readonly givingUp = new AbortController();
  private unrecorded = 0;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly publisher: Publisher,
    private readonly clock: Clock,
  ) {}

  get isBackedUp(): boolean {
    return this.unrecorded >= MOST_UNRECORDED;
  }

  record(outcome: Outcome): Promise<void> {
    this.unrecorded++;
    return this.batcher.add(outcome);
  }

  /** Waits for what is left, but not for ever on a database that is away. */
  async drain(): Promise<void> {
    const timer = setTimeout(() => this.givingUp.abort(), SHUTDOWN_GRACE_MS);
    await this.batcher.drained();
    clearTimeout(timer);
    if (this.unrecorded > 0)
      throw new Error(`${this.unrecorded} outcomes were not recorded, and will be sent again`);
  }

  private async writeThroughOutages(outcomes: Outcome[]): Promise<void> {
    const writeAll = async () => {
      await isolateFaults(outcomes, (part) => this.write(part), withoutText);
      this.unrecorded -= outcomes.length;
    };
    await persist('record outcomes', writeAll, this.givingUp.signal);
  }

  private async write(outcomes: Outcome[]): Promise<void> {
    const attempts = outcomes.map(({ attempt }) => attempt);
    const applied = await recordOutcomes(this.database.hot, attempts, transitions(outcomes));
    const successes = outcomes.filter(isSuccess).length;
    metrics.attempts.inc({ outcome: 'success' }, successes);
    metrics.attempts.inc({ outcome: 'failure' }, outcomes.length - successes);
    if (successes === outcomes.length) return;
    // Not awaited, so that an outage of Kafka holds up no outcomes.
    this.publisher
      .publish(nextHopRecords(this.cluster.topics, retryPointers(outcomes, applied), this.clock.now()))
      .catch((error: unknown) =>
        reportFault('Cannot put retries on the ladder; the sweep will find them', error),
      );
  }
}

function transitions(outcomes: Outcome[]): Transitions {
  const now = performance.now();
  const next: Transitions = { finish: {}, retry: {} };
  for (const outcome of outcomes) {
    const { request, retry } = outcome;
    const { id } = request.delivery;
    if (retry)
      next.retry[id] = [request.token, Math.ceil(retry.from + retry.waitMs - now), retry.cycleStartedMs];
    else next.finish[id] = [request.token, isSuccess(outcome) ? 'SUCCEEDED' : 'FAILED'];
  }
  return next;
}

function retryPointers(outcomes: Outcome[], applied: Applied): Pointer[] {
  return outcomes.flatMap(({ request: { delivery, target, bytes } }) => {
    const dueAt = applied.dueAt[delivery.id];
    return dueAt
      ? { delivery: delivery.id, endpoint: target.id, partition: target.partition, dueAt, bytes }
      : [];
  });
}

function withoutText(outcome: Outcome): Outcome {
  const errorMessage = outcome.attempt.errorCode;
  return {
    ...outcome,
    attempt: { ...outcome.attempt, responseHeaders: null, responseBody: null, errorMessage },
  };
}
