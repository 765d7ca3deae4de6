import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, it, onTestFinished } from 'vitest';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { startKafkaCluster } from '#local-stack/kafka-cluster.js';
import { unique } from './support/stack.js';
import { readTopic } from './support/topics.js';
import { until } from './support/until.js';

/** A topic, and a publisher that already knows its partitions and their leaders. */
async function startPublishing(brokers: string[], numPartitions: number) {
  const cluster = new Cluster({ brokers });
  const topic = unique('t');
  const topics = [{ topic, numPartitions, replicationFactor: brokers.length }];
  await cluster.withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false }));
  const hasPartitions = (count: number) =>
    cluster
      .withAdmin((admin) => admin.fetchTopicOffsets(topic))
      .then((ends) => ends.length === count)
      .catch(() => false);
  await until('the topic to have leaders', () => hasPartitions(numPartitions));

  const publisher = new Publisher(cluster);
  onTestFinished(() => publisher.close());
  await publisher.publish([{ topic, value: Buffer.from('first') }]);
  const stored = async () => (await readTopic(brokers[0]!, topic)).map(({ payload }) => payload);
  return { cluster, topic, publisher, hasPartitions, stored };
}

it('publishes to a partition that was added since it connected, and refuses one that does not exist', async () => {
  const { cluster, topic, publisher, hasPartitions, stored } = await startPublishing([inject('brokers')], 1);
  await cluster.withAdmin((admin) => admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] }));
  await until('the second partition', () => hasPartitions(2));

  await publisher.publish(
    [0, 1].map((partition) => ({ topic, partition, value: Buffer.from(`to ${partition}`) })),
  );

  expect(new Set(await stored())).toEqual(new Set(['first', 'to 0', 'to 1']));
  await expect(publisher.publish([{ topic, partition: 2, value: Buffer.from('x') }])).rejects.toThrow(
    'partition 2',
  );
});

it("loses no record when a partition's leader moves to a broker that has already answered", async () => {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-test-'));
  const nodes = await startKafkaCluster(3, { dir });
  onTestFinished(async () => {
    await Promise.all(nodes.map((node) => node.kill()));
    await rm(dir, { recursive: true, force: true });
  });
  const brokers = nodes.map((node) => node.brokers);
  const { cluster, topic, publisher, stored } = await startPublishing(brokers, 3);
  // The broker hands over its partition in good order, and the publisher is not told.
  await cluster.withAdmin(async (admin) => {
    const leader = async () =>
      (await admin.fetchTopicMetadata({ topics: [topic] })).topics[0]!.partitions.find(
        ({ partitionId }) => partitionId === 0,
      )!.leader;
    const from = await leader();
    const replicas = [1, 2, 3].filter((id) => id !== from);
    await admin.alterPartitionReassignments({
      topics: [{ topic, partitionAssignment: [{ partition: 0, replicas }] }],
    });
    await until('the leader to move', async () => (await leader()) !== from);
  });

  const values = Array.from({ length: 30 }, (_, number) => `record ${number}`);
  await publisher.publish(
    values.map((value, number) => ({ topic, key: number % 2 ? value : null, value: Buffer.from(value) })),
  );

  expect(new Set(await stored())).toEqual(new Set(['first', ...values]));
});
