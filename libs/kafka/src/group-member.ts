import type { Consumer, EachBatchPayload, KafkaMessage } from 'kafkajs';
import { Batcher } from '#runtime/batcher.js';
import { log, reportFault } from '#runtime/log.js';
import { pause, persist } from '#runtime/persist.js';
import { Routine } from '#runtime/routine.js';
import { Assignment, type TopicPartition } from './assignment.js';
import type { Cluster } from './cluster.js';
import { SILENCE_LIMIT_MS } from './sockets.js';

const SESSION_TIMEOUT_MS = 8000;
const HEARTBEAT_MS = 1000;
const COMMIT_INTERVAL_MS = 1000;
const RETRY_AFTER_MS = 500;
/** More than the partitions of any one fetch, which lets them be handled as one batch. */
const PARTITIONS_AT_ONCE = 64;

export interface FetchedRecord extends TopicPartition {
  offset: number;
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  /** As kafkajs has decoded them anyway: bytes, or an array for a repeated name. */
  headers?: Record<string, unknown>;
}

export interface PartitionBatch extends TopicPartition {
  records: FetchedRecord[];
  /** Records just before these that expired unread. */
  skipped: number;
  /** Whether the broker had more than fitted in the fetch. */
  hasMore: boolean;
}

export interface GroupOptions {
  name: string;
  topics: string[];
  /** The longest that a fetch waits for records, and so the delay before a seek or a release takes effect. */
  maxWaitMs: number;
  maxBytesPerPartition: number;
  onMissingTopic?: () => Promise<void>;
}

export interface GroupHandlers {
  /** Runs, again after each failure, before any batch of the assignment is handled. */
  assigned(assignment: Assignment): Promise<unknown>;
  /** Batches that fail here are fetched again. */
  fetched(batches: PartitionBatch[], assignment: Assignment): Promise<unknown>;
}

interface Joined {
  assignment: Assignment;
  prepared: Promise<unknown>;
  isPrepared: boolean;
  batcher: Batcher<EachBatchPayload>;
}

/** Keeps this process in a consumer group, through rebalances and outages. */
export class GroupMember {
  private readonly stopping = new AbortController();
  private readonly commits = new Routine('commit offsets', COMMIT_INTERVAL_MS, () => this.commit());
  private consumer: Consumer | undefined;
  private joined: Joined | undefined;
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
    if (!this.joined?.isPrepared || this.crashedSinceFetch) throw new Error('Not consuming');
    if (performance.now() - this.joined.assignment.confirmedAt > SESSION_TIMEOUT_MS) {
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
      if (signal.aborted) await this.joined?.batcher.drained().then(() => this.commit());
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
      rebalanceTimeout: SILENCE_LIMIT_MS - 2000,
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
      if (this.joined) this.joined.assignment.confirmedAt = performance.now();
    });
    consumer.on(events.END_BATCH_PROCESS, ({ payload }) => {
      // A batch of transaction markers alone reaches no handler, and would show as lag for ever.
      if (payload.batchSize === 0) this.joined?.assignment.advance(payload, Number(payload.lastOffset) + 1);
    });

    await consumer.connect();
    await consumer.subscribe({ topics, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
      eachBatch: (payload) => this.receive(payload),
    });
    await aborted(crash.signal, this.stopping.signal);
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
    const prepare = async () => {
      await this.handlers.assigned(assignment);
      joined.isPrepared = true;
      log.info({ partitions: partitions.length }, `The ${this.options.name} has joined its group`);
    };
    const joined: Joined = (this.joined = {
      assignment,
      isPrepared: false,
      prepared: persist(`prepare the ${this.options.name}`, prepare, assignment.signal),
      batcher: new Batcher((payloads) => this.handle(payloads, assignment)),
    });
  }

  private leave(): void {
    this.joined?.assignment.end();
    this.joined = undefined;
  }

  /** Returning without resolving an offset has the batch fetched again. */
  private async receive(payload: EachBatchPayload): Promise<void> {
    const { joined } = this;
    if (!joined || this.stopping.signal.aborted) return pause(50);
    if (!joined.isPrepared) {
      // This batch was fetched before the handler could seek.
      await Promise.race([joined.prepared, pause(RETRY_AFTER_MS)]);
      return;
    }
    await joined.batcher.add(payload);
  }

  private async handle(all: EachBatchPayload[], assignment: Assignment): Promise<void> {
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
      reportFault(`The ${this.options.name} cannot handle its records; trying again`, error);
      await pause(RETRY_AFTER_MS, this.stopping.signal);
    } finally {
      clearInterval(heartbeats);
    }
  }

  /** A commit fails in the ordinary course of a rebalance, and only costs some harmless rereading. */
  private async commit(): Promise<void> {
    await this.joined?.assignment.commit().catch((error: unknown) => log.debug({ error }, 'Cannot commit'));
  }
}

export function protocolErrorType(error: unknown): string | undefined {
  const { type, cause } = error as { type?: string; cause?: unknown };
  return type ?? (cause ? protocolErrorType(cause) : undefined);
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

export function toRecord({ topic, partition }: TopicPartition, message: KafkaMessage): FetchedRecord {
  const { offset, timestamp, key, value, headers } = message;
  return { topic, partition, offset: Number(offset), timestamp: Number(timestamp), key, value, headers };
}

/** Resolves once either signal has aborted, and leaves no listener behind. */
async function aborted(...signals: AbortSignal[]): Promise<void> {
  if (signals.some((signal) => signal.aborted)) return;
  const listening = new AbortController();
  await new Promise((resolve) => {
    for (const signal of signals) signal.addEventListener('abort', resolve, { signal: listening.signal });
  });
  listening.abort();
}
