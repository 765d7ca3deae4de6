import type { ICustomPartitioner, PartitionerArgs, Producer, TopicMessages } from 'kafkajs';
import { LRUCache } from 'lru-cache';
import { Batcher } from '#runtime/batcher.js';
import type { Cluster } from './cluster.js';
import { kafkajs } from './kafkajs.js';
import { BROKER_WAIT_MS } from './sockets.js';

/** Within a broker's default limit for a batch, so that only a record that is itself larger needs more. */
const MAX_BATCH_BYTES = 900_000;
const RECORD_FRAMING_BYTES = 64;
const MOST_ROUNDS = 4;

export interface OutgoingRecord {
  topic: string;
  value: Buffer;
  key?: Buffer | string | null;
  partition?: number;
  headers?: Record<string, string>;
}

/** Writes its choice on the record, so that a retry keeps to it and the answer can be checked against it. */
const rememberingPartitioner: ICustomPartitioner = () => {
  const choose = kafkajs.Partitioners.DefaultPartitioner();
  // kafkajs takes several microseconds to hash a key, and the same keys keep coming.
  const chosen = new LRUCache<string, number, PartitionerArgs>({
    max: 10_000,
    memoMethod: (_key, _old, { context }) => choose(context),
  });
  return (context) => {
    const { message, partitionMetadata } = context;
    return (message.partition ??=
      typeof message.key === 'string'
        ? chosen.memo(`${partitionMetadata.length} ${message.key}`, { context })
        : choose(context));
  };
};

/**
 * Publishes records in the order given, batching concurrent calls. One send is under way at a time, so a
 * retry can repeat records but not reorder them. kafkajs's idempotent mode is off: it can lose records.
 */
export class Publisher {
  private readonly batcher = new Batcher<OutgoingRecord>((records) => this.send(records), MAX_BATCH_BYTES);
  private connection: Promise<Producer> | undefined;

  constructor(private readonly cluster: Cluster) {}

  /** Resolves once every in-sync replica has the records. */
  async publish(records: readonly OutgoingRecord[]): Promise<void> {
    const batches = new Set<Promise<void>>();
    for (const record of records) {
      let bytes = record.value.length + Buffer.byteLength(record.key ?? '') + RECORD_FRAMING_BYTES;
      for (const name in record.headers) bytes += name.length + Buffer.byteLength(record.headers[name]!);
      batches.add(this.batcher.add(record, bytes));
    }
    await Promise.all(batches);
  }

  /** Connects ahead of the first record, which would otherwise wait for it. */
  connect(): Promise<Producer> {
    return (this.connection ??= this.open());
  }

  async close(): Promise<void> {
    await this.batcher.drained();
    await this.disconnect();
  }

  private async open(): Promise<Producer> {
    const producer = this.cluster.client.producer({
      idempotent: false,
      allowAutoTopicCreation: false,
      metadataMaxAge: 30_000,
      createPartitioner: rememberingPartitioner,
    });
    try {
      await producer.connect();
      return producer;
    } catch (error) {
      this.connection = undefined;
      await producer.disconnect();
      throw error;
    }
  }

  /**
   * kafkajs reports success although it left out a partition that it does not know yet, or one whose leader
   * has moved to a broker that had already answered. Only a partition named in an answer has its records.
   */
  private async send(records: OutgoingRecord[]): Promise<void> {
    let unsent = records.map((record) => ({ ...record }));
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const answered = await this.sendOnce(unsent);
      unsent = unsent.filter(({ topic, partition }) => !answered.get(topic)?.has(partition!));
      if (unsent.length === 0) return;
      // A new producer reads the partitions and their leaders again.
      void this.disconnect();
    }
    throw new Error(
      `No broker took the records for partition ${unsent[0]!.partition} of ${unsent[0]!.topic}`,
    );
  }

  /** Answers with the partitions of each topic that took their records. */
  private async sendOnce(records: OutgoingRecord[]): Promise<Map<string, Set<number>>> {
    const byTopic = new Map<string, TopicMessages>();
    for (const record of records) {
      const { topic } = record;
      if (!byTopic.has(topic)) byTopic.set(topic, { topic, messages: [] });
      byTopic.get(topic)!.messages.push(record);
    }
    const producer = await this.connect();
    try {
      const answers = await producer.sendBatch({
        acks: -1,
        timeout: BROKER_WAIT_MS,
        topicMessages: [...byTopic.values()],
      });
      const answered = new Map([...byTopic.keys()].map((topic) => [topic, new Set<number>()]));
      for (const answer of answers) answered.get(answer.topicName)!.add(answer.partition);
      return answered;
    } catch (error) {
      // kafkajs would go on asking for a topic that is gone, and fail every later send for it.
      void this.disconnect();
      throw error;
    }
  }

  private async disconnect(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.then((producer) => producer.disconnect()).catch(() => {});
  }
}
