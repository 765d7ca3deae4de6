import type { Admin } from 'kafkajs';
import type { Cluster } from './cluster.js';
import { sourceRole } from './topics.js';

const ONE_RETRY = { retry: { retries: 1 } };

/** How far a consumer group has come on one topic. */
export interface Progress {
  /** Records that it has yet to commit. */
  lag: number;
  /** `partition@offset`, as committed, for each partition that has some of those. */
  waitingAt: string[];
}

interface ByGroup<Figure> {
  /** Of events. */
  router: Figure;
  /** Of records with up to 1,000 pointers each. */
  sender: Figure;
  /** Retries, from the shortest rung to the longest. */
  ladder: { rung: string; waiting: number }[];
}

/** Records that each consumer group has yet to commit. */
export async function readLag(cluster: Cluster): Promise<ByGroup<number>> {
  const { router, sender, ladder } = await readProgress(cluster);
  return { router: router.lag, sender: sender.lag, ladder };
}

export function readProgress(cluster: Cluster): Promise<ByGroup<Progress>> {
  const { topics } = cluster;
  return cluster.withAdmin(async (admin) => {
    // Otherwise each new topic has the metadata of all of them fetched again.
    await admin.fetchTopicMetadata({
      topics: [topics.events, topics.deliveries, ...topics.rungByTopic.keys()],
    });
    // One at a time, since a call still running after another's failure would reopen the closed connection.
    const router = await progressOf(admin, topics.group('router'), topics.events);
    const sender = await progressOf(admin, topics.group('sender'), topics.deliveries);
    const ladder = [];
    for (const [topic, { name }] of topics.rungByTopic) {
      ladder.push({ rung: name, waiting: (await progressOf(admin, topics.group('ladder'), topic)).lag });
    }
    return { router, sender, ladder };
  }, ONE_RETRY);
}

export function readSourceProgress(
  cluster: Cluster,
  { name, topic }: { name: string; topic: string },
): Promise<Progress> {
  const group = cluster.topics.group(sourceRole(name));
  return cluster.withAdmin((admin) => progressOf(admin, group, topic), ONE_RETRY);
}

async function progressOf(admin: Admin, groupId: string, topic: string): Promise<Progress> {
  const extents = await admin.fetchTopicOffsets(topic);
  const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
  const offsets = new Map(committed?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
  const progress: Progress = { lag: 0, waitingAt: [] };
  for (const { partition, low, high } of extents) {
    const offset = offsets.get(partition) ?? 0;
    // A group with no offset, or an expired one, goes on from the oldest record.
    const lag = Number(high) - Math.max(Number(low), offset);
    if (lag <= 0) continue;
    progress.lag += lag;
    progress.waitingAt.push(`${partition}@${offset}`);
  }
  return progress;
}
