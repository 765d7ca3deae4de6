import type { Producer, TopicMessages } from 'kafkajs';
import { Batcher } from '#runtime/batcher.js';
import type { Cluster } from './cluster.js';
import { kafkajs } from './kafkajs.js';

/** Within a broker's default limit for a batch, so that only a record that is itself larger needs more. */
const MAX_BATCH_BYTES = 900_000;
const RECORD_FRAMING_BYTES = 64;

export interface OutgoingRecord {
  topic: string;
  value: Buffer;
  key?: Buffer | string | null;
  partition?: number;
  headers?: Record<string, string>;
}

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
      const bytes = record.value.length + Buffer.byteLength(record.key ?? '') + RECORD_FRAMING_BYTES;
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
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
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

  private async send(records: OutgoingRecord[]): Promise<void> {
    const byTopic = new Map<string, TopicMessages>();
    for (const record of records) {
      const { topic } = record;
      if (!byTopic.has(topic)) byTopic.set(topic, { topic, messages: [] });
      byTopic.get(topic)!.messages.push(record);
    }
    const producer = await this.connect();
    try {
      await producer.sendBatch({ acks: -1, topicMessages: [...byTopic.values()] });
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
