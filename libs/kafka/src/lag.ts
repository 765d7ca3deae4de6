import type { Admin } from 'kafkajs';
import type { Cluster } from './cluster.js';
import { sourceRole } from './topics.js';

/** Records that each consumer group has yet to commit. */
export interface Lag {
  /** Events. */
  router: number;
  /** Records of up to 1,000 pointers each. */
  sender: number;
  /** Retries, from the shortest rung to the longest. */
  ladder: { rung: string; waiting: number }[];
}

export function readLag(cluster: Cluster): Promise<Lag> {
  const { topics } = cluster;
  const rungs = [...topics.rungByTopic];
  const read = async (admin: Admin): Promise<Lag> => {
    // Otherwise each new topic has the metadata of all of them fetched again.
    await admin.fetchTopicMetadata({
      topics: [topics.events, topics.deliveries, ...topics.rungByTopic.keys()],
    });
    const lag = {
      router: await lagOf(admin, topics.group('router'), topics.events),
      sender: await lagOf(admin, topics.group('sender'), topics.deliveries),
    };
    const ladder: Lag['ladder'] = [];
    // One at a time, since a call still running after another's failure would reopen the closed connection.
    for (const [topic, { name }] of rungs) {
      ladder.push({ rung: name, waiting: await lagOf(admin, topics.group('ladder'), topic) });
    }
    return { ...lag, ladder };
  };
  return cluster.withAdmin(read, { retry: { retries: 1 } });
}

export function readSourceLag(
  cluster: Cluster,
  { name, topic }: { name: string; topic: string },
): Promise<number> {
  const group = cluster.topics.group(sourceRole(name));
  return cluster.withAdmin((admin) => lagOf(admin, group, topic), { retry: { retries: 1 } });
}

async function lagOf(admin: Admin, groupId: string, topic: string): Promise<number> {
  const extents = await admin.fetchTopicOffsets(topic);
  const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
  const offsets = new Map(committed?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
  let lag = 0;
  for (const { partition, low, high } of extents) {
    // A group with no offset, or an expired one, goes on from the oldest record.
    lag += Math.max(0, Number(high) - Math.max(Number(low), offsets.get(partition) ?? 0));
  }
  return lag;
}
