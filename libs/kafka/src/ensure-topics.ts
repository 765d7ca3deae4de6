import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import type { Cluster } from './cluster.js';
import { kafkajs } from './kafkajs.js';
import {
  durability,
  planTopics,
  USUAL_REPLICAS,
  type PlannedTopic,
  type TopicSettings,
} from './topic-plan.js';

const SETTLE_TIMEOUT_MS = 30_000;
const { TOPIC } = kafkajs.ConfigResourceTypes;

const entries = (config: Record<string, string>) =>
  Object.entries(config).map(([name, value]) => ({ name, value }));

/** Creates missing topics, and brings the others up to their planned partitions and configuration. */
export function ensureTopics(cluster: Cluster, settings: TopicSettings): Promise<void> {
  const plan = planTopics(cluster.topics, settings);
  return cluster.withAdmin(async (admin) => {
    const existing = new Set(await admin.listTopics());
    const missing = plan.filter(({ topic }) => !existing.has(topic));
    if (missing.length > 0) await create(admin, missing, settings.HOOKRAIL_REPLICATION_FACTOR);

    const counts = await partitionCounts(admin, plan);
    const topicPartitions = plan
      .filter(({ topic, partitions }) => counts.get(topic)! < partitions)
      .map(({ topic, partitions }) => ({ topic, count: partitions }));
    if (topicPartitions.length > 0) {
      await admin.createPartitions({ topicPartitions });
      await partitionCounts(admin, plan, true);
    }
    await reconfigure(
      admin,
      plan.filter(({ topic }) => existing.has(topic)),
    );
  });
}

/** Returns the topics that it made. With no events topic, Hookrail was never installed under this prefix. */
export function recreatePointerTopics(cluster: Cluster, settings: TopicSettings): Promise<string[]> {
  const { topics } = cluster;
  return cluster.withAdmin(async (admin) => {
    const existing = new Set(await admin.listTopics());
    const missing = planTopics(cluster.topics, settings).filter(
      ({ topic }) => existing.has(topics.events) && !existing.has(topic) && topics.holdsPointers(topic),
    );
    if (missing.length > 0) await create(admin, missing, settings.HOOKRAIL_REPLICATION_FACTOR);
    return missing.map(({ topic }) => topic);
  });
}

export async function countDeliveryPartitions(cluster: Cluster): Promise<number> {
  const { topics } = await cluster.withAdmin((admin) =>
    admin.fetchTopicMetadata({ topics: [cluster.topics.deliveries] }),
  );
  return topics[0]!.partitions.length;
}

async function create(admin: Admin, plan: PlannedTopic[], replicas: number | undefined): Promise<void> {
  const replicationFactor =
    replicas ?? Math.min(USUAL_REPLICAS, (await admin.describeCluster()).brokers.length);
  await admin.createTopics({
    waitForLeaders: false,
    topics: plan.map(({ topic, partitions, config }) => ({
      topic,
      numPartitions: partitions,
      replicationFactor,
      configEntries: entries({ ...config, ...durability(replicationFactor) }),
    })),
  });
}

/** Brokers learn of a change a moment after the controller has answered. */
async function partitionCounts(
  admin: Admin,
  plan: PlannedTopic[],
  grown = false,
): Promise<Map<string, number>> {
  for (const deadline = Date.now() + SETTLE_TIMEOUT_MS; ; await sleep(50)) {
    try {
      const { topics } = await admin.fetchTopicMetadata({ topics: plan.map(({ topic }) => topic) });
      const counts = new Map(topics.map(({ name, partitions }) => [name, partitions.length]));
      const short = grown && plan.find(({ topic, partitions }) => counts.get(topic)! < partitions);
      if (short) throw new Error(`${short.topic} did not get its new partitions`);
      return counts;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Altering replaces a topic's whole configuration, so what the operator set besides is sent along. */
async function reconfigure(admin: Admin, plan: PlannedTopic[]): Promise<void> {
  if (plan.length === 0) return;
  const described = await admin.describeConfigs({
    includeSynonyms: false,
    resources: plan.map(({ topic }) => ({ type: TOPIC, name: topic })),
  });
  const resources = described.resources.flatMap(({ resourceName, configEntries }) => {
    const { config } = plan.find(({ topic }) => topic === resourceName)!;
    const current = Object.fromEntries(
      configEntries
        .filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG)
        .map(({ configName, configValue }) => [configName, configValue]),
    );
    if (Object.entries(config).every(([name, value]) => current[name] === value)) return [];
    return { type: TOPIC, name: resourceName, configEntries: entries({ ...current, ...config }) };
  });
  if (resources.length > 0) await admin.alterConfigs({ validateOnly: false, resources });
}
