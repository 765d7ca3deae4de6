import type { TopicPartition } from './assignment.js';
import type { Cluster } from './cluster.js';

export interface StoredPosition extends TopicPartition {
  nextOffset: number;
  /** The timestamp of the last record read; 0 before the first. */
  timestamp: number;
}

export interface ResumePoint extends TopicPartition {
  offset: number;
  expiredUnread: number;
}

/** Where to go on reading one topic from positions that were stored outside Kafka. */
export function resumePoints(
  cluster: Cluster,
  group: string,
  topic: string,
  positions: StoredPosition[],
): Promise<ResumePoint[]> {
  return cluster.withAdmin(async (admin) => {
    const extents = await admin.fetchTopicOffsets(topic);
    const [committed] = await admin.fetchOffsets({ groupId: cluster.topics.group(group), topics: [topic] });
    const points: ResumePoint[] = [];
    for (const { partition, nextOffset, timestamp } of positions) {
      const offsetIn = (all: { partition: number; offset: string }[] = []) =>
        Number(all.find((found) => found.partition === partition)?.offset ?? 0);
      const low = Number(extents.find((extent) => extent.partition === partition)?.low ?? 0);
      // A newer record at a lower offset means that the topic was made anew.
      const firstNewer =
        nextOffset === 0 ? 0 : offsetIn(await admin.fetchTopicOffsetsByTimestamp(topic, timestamp + 1));
      const offset = Math.max(low, Math.min(nextOffset, firstNewer));
      // The group's offset also counts transaction markers, which are no loss.
      const expiredUnread = Math.max(0, low - Math.max(nextOffset, offsetIn(committed?.partitions)));
      points.push({ topic, partition, offset, expiredUnread });
    }
    return points;
  });
}
