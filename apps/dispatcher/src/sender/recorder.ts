import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { isolateFaults } from '#database/isolate-faults.js';
import { changingLines } from '#database/statements/ordering.js';
import { recordSuccesses, type Moved } from '#database/statements/outcomes.js';
import { Cluster } from '#kafka/cluster.js';
import { nextHopRecords } from '#kafka/pointer-records.js';
import { Publisher } from '#kafka/publisher.js';
import { Batcher } from '#runtime/batcher.js';
import { gather } from '#runtime/gather.js';
import { reportFault } from '#runtime/log.js';
import { persist } from '#runtime/persist.js';
import { Clock } from '../clock.js';
import { PointerPost } from '../pointer-post.js';
import { recordFailures } from './failures.js';
import { latestSuccesses } from './latest-successes.js';
import { reportDisabled, reportOutcomes } from './outcome-reports.js';
import { isSuccess, type Outcome } from './outcome.js';
import { Tally } from './tally.js';

const MOST_PER_WRITE = 1000;
/** Past this many outcomes waiting for the database, no more requests start. */
const MOST_UNRECORDED = 4000;
const GATHER_MS = 40;
const SHUTDOWN_GRACE_MS = 20_000;

/** Writes outcomes in groups, and puts each retry on the ladder. */
@Injectable()
export class Recorder {
  private readonly plain = new Batcher<Outcome>(async (outcomes) => {
    const beganAt = performance.now();
    await this.writeThroughOutages(outcomes);
    await gather(outcomes.length, beganAt, GATHER_MS);
  }, MOST_PER_WRITE);
  /** Routers and jobs take the locks of ordered endpoints too, and no other endpoint should wait for those. */
  private readonly ordered = new Batcher<Outcome>(
    (outcomes) => this.writeThroughOutages(outcomes),
    MOST_PER_WRITE,
  );
  private readonly givingUp = new AbortController();
  private unrecorded = 0;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly publisher: Publisher,
    private readonly pointers: PointerPost,
    private readonly clock: Clock,
    private readonly tally: Tally,
  ) {}

  get isBackedUp(): boolean {
    return this.unrecorded >= MOST_UNRECORDED;
  }

  record(outcome: Outcome): Promise<void> {
    this.unrecorded++;
    return (outcome.target.options.ordered ? this.ordered : this.plain).add(outcome);
  }

  /** Waits for what is left, but not for ever on a database that is away. */
  async drain(): Promise<void> {
    const timer = setTimeout(() => this.givingUp.abort(), SHUTDOWN_GRACE_MS);
    await Promise.all([this.plain.drained(), this.ordered.drained()]);
    clearTimeout(timer);
    await this.tally.close();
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
    const { hot } = this.database;
    const successes = outcomes.filter(isSuccess);
    const lost = [
      await this.finish(
        successes.filter(({ isOrdered }) => !isOrdered),
        outcomes,
      ),
      await this.finish(
        successes.filter(({ isOrdered }) => isOrdered),
        outcomes,
      ),
    ];
    const late = new Set(lost.flat().map(({ id }) => id));
    const others = outcomes.filter((outcome) => !isSuccess(outcome) || late.has(outcome.id));
    if (others.length > 0) {
      const { moved, heads, disabled } = await hot.transaction((transaction) =>
        recordFailures(transaction, others),
      );
      this.climbLadder(others, moved);
      reportDisabled(disabled, others);
      void this.pointers.send(heads);
    }
    this.tally.add(outcomes);
    reportOutcomes(outcomes);
  }

  /** Returns the successes whose lease was lost. */
  private async finish(attempts: Outcome[], all: Outcome[]): Promise<{ id: string }[]> {
    if (attempts.length === 0) return [];
    const successes = { attempts, latest: latestSuccesses(attempts, all) };
    const lines = attempts[0]!.isOrdered ? attempts : [];
    const [lost, heads] = await changingLines(this.database.hot, lines, (database) =>
      recordSuccesses(database, successes),
    );
    void this.pointers.send(heads);
    return lost;
  }

  /** Not awaited, so that an outage of Kafka holds up no outcomes. */
  private climbLadder(outcomes: Outcome[], moved: Moved[]): void {
    const dueTimes = new Map(moved.map(({ id, dueAt }) => [id, dueAt]));
    const pointers = outcomes.flatMap(({ id, endpoint, target: { partition }, bytes }) => {
      const dueAt = dueTimes.get(id);
      return dueAt ? { delivery: id, endpoint, partition, dueAt, bytes } : [];
    });
    this.publisher
      .publish(nextHopRecords(this.cluster.topics, pointers, this.clock.now()))
      .catch((error: unknown) =>
        reportFault('Cannot put retries on the ladder; the sweep will find them', error),
      );
  }
}

const withoutText = (outcome: Outcome): Outcome => ({
  ...outcome,
  headers: null,
  body: null,
  errorMessage: outcome.errorCode,
});
