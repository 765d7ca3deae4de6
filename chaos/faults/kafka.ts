import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/until.js';
import { nameOf } from '../rig/fleet.js';
import { flowing } from '../rig/progress.js';
import type { Rig } from '../rig/rig.js';

const OUTAGE_MS = 2000;

export async function restartKafka({ services }: Rig): Promise<void> {
  const { nodes } = services.own!;
  await Promise.all(nodes.map((node) => node.kill()));
  await sleep(OUTAGE_MS);
  await Promise.all(nodes.map((node) => node.start()));
}

/** Events have to flow again while the broker is still away. */
export async function killLeader(rig: Rig): Promise<string> {
  const { cluster, services, random } = rig;
  const describe = async () => {
    const topics = [cluster.topics.events, cluster.topics.deliveries];
    const metadata = await cluster.withAdmin((admin) => admin.fetchTopicMetadata({ topics }));
    return metadata.topics.flatMap(({ partitions }) => partitions);
  };
  const isReplicated = async () =>
    (await describe().catch(() => [{ isr: [] }])).every(({ isr }) => isr.length === 3);

  await until('three replicas to be in sync', isReplicated, 90_000);
  const { leader } = random.pick(await describe());
  const node = services.own!.nodes[leader - 1]!;
  await node.kill();
  await flowing(rig);
  await node.start();
  await until('the broker to catch up', isReplicated, 90_000);
  return `broker ${leader}`;
}

export async function silenceKafka({ fleet, random }: Rig): Promise<string> {
  const victims = [random.pick(fleet.members.filter(({ jobs }) => jobs.length > 1)), fleet.api];
  for (const { kafka } of victims) kafka.silence();
  return victims.map(nameOf).join(', ');
}

/** The dispatchers have to make the topics anew by themselves. */
export async function deletePointerTopics({ cluster }: Rig): Promise<void> {
  const topics = [cluster.topics.deliveries, ...cluster.topics.rungByTopic.keys()];
  await cluster.withAdmin(async (admin) => {
    await admin.deleteTopics({ topics });
    // The broker hears of it a moment after the controller has answered.
    await sleep(1000);
    const areBack = async () => {
      const existing = await admin.listTopics();
      return topics.every((topic) => existing.includes(topic));
    };
    await until('the topics to be made anew', areBack, 90_000);
  });
}
