import type { Cluster } from './cluster.js';
import { kafkajs } from './kafkajs.js';
import type { PlannedTopic } from './topic-plan.js';

/** Those of the named topics that exist and may be described, with the configuration that is in effect. */
export function readTopics(cluster: Cluster, names: string[]): Promise<PlannedTopic[]> {
  return cluster.withAdmin(async (admin) => {
    const existing = (await admin.listTopics()).filter((topic) => names.includes(topic));
    if (existing.length === 0) return [];
    const { topics } = await admin.fetchTopicMetadata({ topics: existing });
    const { resources } = await admin.describeConfigs({
      includeSynonyms: false,
      resources: existing.map((name) => ({ type: kafkajs.ConfigResourceTypes.TOPIC, name })),
    });
    return resources.map(({ resourceName, configEntries }) => ({
      topic: resourceName,
      partitions: topics.find(({ name }) => name === resourceName)!.partitions.length,
      config: Object.fromEntries(
        configEntries.map(({ configName, configValue }) => [configName, configValue]),
      ),
    }));
  });
}
