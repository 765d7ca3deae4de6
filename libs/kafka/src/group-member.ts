import { once } from 'node:events';
import type { Consumer } from 'kafkajs';
import { log, reportFault } from '#runtime/log.js';
import { pause } from '#runtime/persist.js';
import { Routine } from '#runtime/routine.js';
import { Assignment } from './assignment.js';
import { AssignmentReader, HEARTBEAT_MS, RETRY_AFTER_MS, type GroupHandlers } from './assignment-reader.js';
import type { Cluster } from './cluster.js';
import { protocolErrorType } from './error-causes.js';
import { BROKER_WAIT_MS } from './sockets.js';

const SESSION_TIMEOUT_MS = 8000;
const COMMIT_INTERVAL_MS = 1000;
/** More than the partitions of any one fetch, which lets them be handled as one batch. */
const PARTITIONS_AT_ONCE = 64;

export interface GroupOptions {
  name: string;
  topics: string[];
  /** The longest that a fetch waits for records, and so the delay before a seek or a release takes effect. */
  maxWaitMs: number;
  maxBytesPerPartition: number;
  onMissingTopic?: () => Promise<void>;
}

/** Keeps this process in a consumer group, through rebalances and outages. */
export class GroupMember {
  private readonly stopping = new AbortController();
  private readonly commits = new Routine('commit offsets', COMMIT_INTERVAL_MS, () => this.commit());
  private consumer: Consumer | undefined;
  private reader: AssignmentReader | undefined;
  private crashedSinceFetch = false;
  private running: Promise<void> | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly options: GroupOptions,
    private readonly handlers: GroupHandlers,
  ) {}

  start(): void {
    this.commits.start();
    this.running = this.run();
  }

  assertReady(): void {
    if (!this.reader?.isPrepared || this.crashedSinceFetch) throw new Error('Not consuming');
    if (performance.now() - this.reader.assignment.confirmedAt > SESSION_TIMEOUT_MS) {
      throw new Error('No answer from Kafka');
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.commits.stop(), this.running]);
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        await this.consume();
      } catch (error) {
        this.crashedSinceFetch = true;
        await this.recover(error);
      }
      if (signal.aborted) await this.reader?.drained().then(() => this.commit());
      this.leave();
      await this.consumer?.disconnect().catch(() => {});
      await pause(RETRY_AFTER_MS, signal);
    }
  }

  private async recover(error: unknown): Promise<void> {
    const type = protocolErrorType(error);
    // These are the usual course of things on a broker that is new, or has just started.
    if (type === 'GROUP_LOAD_IN_PROGRESS' || type === 'NOT_COORDINATOR_FOR_GROUP') return;
    reportFault(`The ${this.options.name} cannot read from Kafka; trying again`, error);
    if (type !== 'UNKNOWN_TOPIC_OR_PARTITION') return;
    await this.options
      .onMissingTopic?.()
      .catch((fault: unknown) => reportFault('Cannot make missing topics', fault));
  }

  /** Runs one kafkajs consumer until it crashes or is stopped. A new one starts from a clean state. */
  private async consume(): Promise<void> {
    const { name, topics, maxWaitMs, maxBytesPerPartition } = this.options;
    const consumer = (this.consumer = this.cluster.client.consumer({
      groupId: this.cluster.topics.group(name),
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: BROKER_WAIT_MS,
      heartbeatInterval: HEARTBEAT_MS,
      metadataMaxAge: 10_000,
      maxWaitTimeInMs: maxWaitMs,
      maxBytes: 8 * maxBytesPerPartition,
      maxBytesPerPartition,
      allowAutoTopicCreation: false,
      retry: { restartOnFailure: () => Promise.resolve(false) },
    }));
    const { events } = consumer;
    const crash = new AbortController();
    consumer.on(events.CRASH, ({ payload }) => crash.abort(payload.error));
    consumer.on(events.GROUP_JOIN, ({ payload }) => this.join(consumer, payload.memberAssignment));
    consumer.on(events.REBALANCING, () => this.leave());
    consumer.on(events.FETCH, () => (this.crashedSinceFetch = false));
    consumer.on(events.HEARTBEAT, () => {
      if (this.reader) this.reader.assignment.confirmedAt = performance.now();
    });
    consumer.on(events.END_BATCH_PROCESS, ({ payload }) => {
      // A batch of transaction markers alone reaches no handler, and would show as lag for ever.
      if (payload.batchSize === 0) this.reader?.assignment.advance(payload, Number(payload.lastOffset) + 1);
    });

    await consumer.connect();
    await consumer.subscribe({ topics, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
      eachBatch: (payload) =>
        this.reader && !this.stopping.signal.aborted ? this.reader.receive(payload) : pause(50),
    });
    const ended = AbortSignal.any([crash.signal, this.stopping.signal]);
    if (!ended.aborted) await once(ended, 'abort');
    crash.signal.throwIfAborted();
  }

  private join(consumer: Consumer, assigned: Record<string, number[]>): void {
    this.leave();
    // Pauses outlive a rebalance, but the records that they were waiting with do not.
    consumer.resume(consumer.paused());
    const partitions = Object.entries(assigned).flatMap(([topic, all]) =>
      all.map((partition) => ({ topic, partition })),
    );
    const assignment = new Assignment(consumer, partitions);
    this.reader = new AssignmentReader(assignment, this.options.name, this.handlers, this.stopping.signal);
  }

  private leave(): void {
    this.reader?.assignment.end();
    this.reader = undefined;
  }

  /** A commit fails in the ordinary course of a rebalance, and only costs some harmless rereading. */
  private async commit(): Promise<void> {
    await this.reader?.assignment.commit().catch((error: unknown) => log.debug({ error }, 'Cannot commit'));
  }
}
