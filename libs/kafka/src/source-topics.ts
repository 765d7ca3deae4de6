/** Looks into topics that others write, whose timestamps may be in any order. */
import type { Cluster } from './cluster.js';
import type { FetchedRecord } from './fetched-records.js';
import type { StoredPosition } from './offsets.js';
import { TopicReader } from './topic-reader.js';

const WIDER_LOOKS = [1, 4, 16];

export interface Extent {
  partition: number;
  low: number;
  high: number;
  /** The first record at or after the time asked for, or else `high`. */
  start: number;
}

/** Undefined if there is no such topic. */
export function extentsOf(cluster: Cluster, topic: string, fromMs?: number): Promise<Extent[] | undefined> {
  return cluster.withAdmin(async (admin) => {
    if (!(await admin.listTopics()).includes(topic)) return undefined;
    const extents = await admin.fetchTopicOffsets(topic);
    // Negative times have meanings of their own to Kafka.
    const starts =
      fromMs === undefined ? [] : await admin.fetchTopicOffsetsByTimestamp(topic, Math.max(1, fromMs));
    return extents.map(({ partition, low, high }) => ({
      partition,
      low: Number(low),
      high: Number(high),
      start: Number(starts.find((start) => start.partition === partition)?.offset ?? high),
    }));
  });
}

/** Positions as if everything before each start had been read. */
export function startPositions(
  cluster: Cluster,
  topic: string,
  extents: Extent[],
): Promise<StoredPosition[]> {
  return TopicReader.use(cluster, async (reader) => {
    const positions: StoredPosition[] = [];
    for (const { partition, low, start } of extents) {
      // Also where nothing comes before, to learn whether the topic may be read.
      const timestamp = await reader.timestampAt({ topic, partition }, Math.max(low, start - 1));
      positions.push({ topic, partition, nextOffset: start, timestamp: start > low ? (timestamp ?? 0) : 0 });
    }
    return positions;
  });
}

/** Whether the record before a position is no longer the one that was read, as in a topic made anew. */
export async function isReplaced(
  reader: TopicReader,
  position: StoredPosition,
  { low, high }: { low: number; high: number },
): Promise<boolean> {
  const { nextOffset, timestamp } = position;
  if (nextOffset > high) return true;
  if (nextOffset <= low || timestamp === 0) return false;
  return ((await reader.timestampAt(position, nextOffset - 1)) ?? timestamp) !== timestamp;
}

/** Newest first. */
export function latestRecords(
  cluster: Cluster,
  topic: string,
  extents: Extent[],
  count: number,
): Promise<FetchedRecord[]> {
  return TopicReader.use(cluster, async (reader) => {
    let latest: FetchedRecord[] = [];
    for (const { partition, low, high } of extents) {
      let records: FetchedRecord[] = [];
      // Transaction markers and aborted records take up offsets too.
      for (const width of WIDER_LOOKS) {
        const start = Math.max(low, high - width * count);
        records = await reader.read({ topic, partition }, start, high);
        if (records.length >= count || start === low) break;
      }
      latest = [...latest, ...records]
        .sort((a, b) => b.timestamp - a.timestamp || b.offset - a.offset)
        .slice(0, count);
    }
    return latest;
  });
}
