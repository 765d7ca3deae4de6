import { toMilliseconds } from '#domain/duration.js';
import { MAX_EVENT_BYTES } from '#domain/event.js';
import type { Settings } from '#runtime/settings.js';
import type { Topics } from './topics.js';

/** Well over an event's limit, so that an oversized record is rejected with a reason, not lost at its producer. */
const MAX_RECORD_BATCH_BYTES = 4 * MAX_EVENT_BYTES;
/** The events topic holds what is not yet read, so a short body retention must not empty it. */
const LEAST_EVENT_RETENTION_MS = toMilliseconds('7d');
const POINTER_RETENTION_MS = toMilliseconds('2d');
const NOTIFICATION_RETENTION_MS = toMilliseconds('7d');
const SEGMENT_MS = toMilliseconds('1h');

export type TopicSettings = Pick<
  Settings,
  'HOOKRAIL_PARTITIONS' | 'HOOKRAIL_REPLICATION_FACTOR' | 'HOOKRAIL_BODY_RETENTION'
>;

export interface PlannedTopic {
  topic: string;
  partitions: number;
  config: Record<string, string>;
}

export const USUAL_REPLICAS = 3;

/** With one in-sync replica, an acknowledged event would be lost along with a single broker. */
export const durability = (replicas: number) => ({ 'min.insync.replicas': String(replicas >= 3 ? 2 : 1) });

export function planTopics(topics: Topics, settings: TopicSettings): PlannedTopic[] {
  const { HOOKRAIL_PARTITIONS: partitions, HOOKRAIL_BODY_RETENTION: bodyRetentionMs } = settings;
  const plan = (topic: string, count: number, retentionMs: number): PlannedTopic => ({
    topic,
    partitions: count,
    config: {
      'cleanup.policy': 'delete',
      'message.timestamp.type': 'LogAppendTime',
      'max.message.bytes': String(MAX_RECORD_BATCH_BYTES),
      'retention.ms': String(retentionMs),
      'retention.bytes': '-1',
      'segment.ms': String(SEGMENT_MS),
    },
  });
  return [
    plan(topics.events, partitions, Math.max(bodyRetentionMs, LEAST_EVENT_RETENTION_MS)),
    plan(topics.deliveries, partitions, POINTER_RETENTION_MS),
    plan(topics.rejected, 1, bodyRetentionMs),
    plan(topics.notifications, 1, NOTIFICATION_RETENTION_MS),
    // A hop is far less work than a delivery.
    ...[...topics.rungByTopic.keys()].map((topic) =>
      plan(topic, Math.ceil(partitions / 6), POINTER_RETENTION_MS),
    ),
  ];
}
