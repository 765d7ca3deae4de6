import type { Cluster as Brokers, KafkaMessage } from 'kafkajs';
import { withoutAborted } from './aborted-records.js';
import type { TopicPartition } from './assignment.js';
import type { Cluster } from './cluster.js';
import { registerCodecs } from './codecs.js';
import { toRecord, type FetchedRecord } from './fetched-records.js';
import { kafkajs } from './kafkajs.js';

const FETCH_BYTES = 256 * 1024;

interface Fetched {
  messages: (KafkaMessage & { isControlRecord?: boolean })[];
}

/** Reads at given offsets, with no consumer group. */
export class TopicReader {
  private constructor(private readonly brokers: Brokers) {}

  static async use<Result>(cluster: Cluster, use: (reader: TopicReader) => Promise<Result>): Promise<Result> {
    registerCodecs();
    let brokers!: Brokers;
    // kafkajs hands out its connections only to a consumer's assigners. This consumer never joins.
    const consumer = cluster.client.consumer({
      groupId: cluster.topics.group('source'),
      allowAutoTopicCreation: false,
      partitionAssigners: [
        (given) => ((brokers = given.cluster), kafkajs.PartitionAssigners.roundRobin(given)),
      ],
    });
    try {
      await consumer.connect();
      return await use(new TopicReader(brokers));
    } finally {
      await consumer.disconnect();
    }
  }

  /** The timestamp of the record or transaction marker there, unless compaction has removed it. */
  async timestampAt(at: TopicPartition, offset: number): Promise<number | undefined> {
    const { messages } = await this.fetch(at, offset, 1);
    const found = messages.find((message) => Number(message.offset) === offset);
    return found?.timestamp === undefined ? undefined : Number(found.timestamp);
  }

  /** The committed records from `start` up to `end`. */
  async read(at: TopicPartition, start: number, end: number): Promise<FetchedRecord[]> {
    const records: FetchedRecord[] = [];
    while (start < end) {
      const fetched = await this.fetch(at, start, FETCH_BYTES);
      for (const message of withoutAborted(fetched)) {
        const record = toRecord(at, message);
        if (!message.isControlRecord && record.offset >= start && record.offset < end) records.push(record);
      }
      start = Math.max(start, Number(fetched.messages.at(-1)?.offset ?? end)) + 1;
    }
    return records;
  }

  /** A broker always answers with one whole batch, however low `maxBytes` is. */
  private async fetch(
    { topic, partition }: TopicPartition,
    offset: number,
    maxBytes: number,
  ): Promise<Fetched> {
    await this.brokers.addTargetTopic(topic);
    const [nodeId] = Object.keys(this.brokers.findLeaderForPartitions(topic, [partition]));
    const broker = await this.brokers.findBroker({ nodeId: nodeId! });
    const { responses } = (await broker.fetch({
      maxWaitTime: 0,
      topics: [{ topic, partitions: [{ partition, fetchOffset: String(offset), maxBytes }] }],
    })) as { responses: { partitions: Fetched[] }[] };
    return responses[0]?.partitions[0] ?? { messages: [] };
  }
}
