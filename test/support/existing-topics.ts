import type { Cluster } from '#kafka/cluster.js';
import { unique } from './stack.js';
import { until } from './until.js';

/** A topic as a company has it, which keeps its producers' timestamps. */
export async function createTopic(cluster: Cluster, topic = unique('billing'), numPartitions = 1) {
  await cluster.withAdmin((admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions }], waitForLeaders: false }),
  );
  await until('the topic to have leaders', () =>
    cluster.withAdmin((admin) => admin.fetchTopicOffsets(topic)).catch(() => false),
  );
  return topic;
}

export async function deleteTopic(cluster: Cluster, topic: string) {
  await cluster.withAdmin(async (admin) => {
    await admin.deleteTopics({ topics: [topic] });
    await until('the topic to be gone', async () => !(await admin.listTopics()).includes(topic));
  });
}
