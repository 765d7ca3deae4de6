import { execa } from 'execa';
import type { Cluster } from '#kafka/cluster.js';

export interface TopicRecord {
  partition: number;
  offset: number;
  ts: number;
  key: string | null;
  payload: string | null;
  /** Names and values in turn. */
  headers?: string[];
}

/** Everything on a topic, as a client that we did not write sees it. */
export async function readTopic(brokers: string, topic: string): Promise<TopicRecord[]> {
  const { stdout } = await execa(
    'kcat',
    ['-C', '-b', brokers, '-t', topic, '-e', '-q', '-J', '-X', 'fetch.wait.max.ms=20'],
    { lines: true },
  );
  return stdout.map((line) => JSON.parse(line));
}

/** How many records a consumer group has yet to commit on a topic. */
export function lagOf(cluster: Cluster, group: string, topic: string): Promise<number> {
  return cluster.withAdmin(async (admin) => {
    const ends = await admin.fetchTopicOffsets(topic);
    const [{ partitions }] = await admin.fetchOffsets({
      groupId: cluster.topics.group(group),
      topics: [topic],
    });
    const committed = (id: number) =>
      Math.max(0, Number(partitions.find(({ partition }) => partition === id)!.offset));
    return ends.reduce((lag, { partition, high }) => lag + Number(high) - committed(partition), 0);
  });
}
