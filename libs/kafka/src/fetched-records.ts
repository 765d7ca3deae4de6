import type { KafkaMessage } from 'kafkajs';
import type { TopicPartition } from './assignment.js';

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

export function toRecord({ topic, partition }: TopicPartition, message: KafkaMessage): FetchedRecord {
  const { offset, timestamp, key, value, headers } = message;
  return { topic, partition, offset: Number(offset), timestamp: Number(timestamp), key, value, headers };
}
