import type { TopicPartition } from './assignment.js';
import type { Cluster } from './cluster.js';
import { isReplaced } from './source-topics.js';
import { TopicReader } from './topic-reader.js';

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
  const find = (reader?: TopicReader) =>
    cluster.withAdmin(async (admin) => {
      const extents = await admin.fetchTopicOffsets(topic);
      const [committed] = await admin.fetchOffsets({ groupId: cluster.topics.group(group), topics: [topic] });
      const points: ResumePoint[] = [];
      for (const position of positions) {
        const { partition, nextOffset, timestamp } = position;
        const offsetIn = (all: { partition: number; offset: string }[] = []) =>
          Number(all.find((found) => found.partition === partition)?.offset ?? 0);
        const extent = extents.find((found) => found.partition === partition);
        const [low, high] = [Number(extent?.low ?? 0), Number(extent?.high ?? 0)];
        // A newer record at a lower offset means that the topic was made anew, unless producers set the times.
        const mayBeNew = nextOffset > 0 && (!reader || (await isReplaced(reader, position, { low, high })));
        const firstNewer = mayBeNew
          ? offsetIn(await admin.fetchTopicOffsetsByTimestamp(topic, Math.max(1, timestamp + 1)))
          : nextOffset;
        const offset = Math.max(low, Math.min(nextOffset, firstNewer));
        // The group's offset also counts transaction markers, which are no loss.
        const expiredUnread = Math.max(0, low - Math.max(nextOffset, offsetIn(committed?.partitions)));
        points.push({ topic, partition, offset, expiredUnread });
      }
      return points;
    });
  return cluster.topics.isOwn(topic) ? find() : TopicReader.use(cluster, find);
}
