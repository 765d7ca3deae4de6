import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { execa } from 'execa';
import { inject, onTestFinished, vi } from 'vitest';
import { Cluster } from '#kafka/cluster.js';

/** An events topic with no dispatcher behind it, read back by a client that is not ours. */
export async function createEventsTopic(config: Record<string, string> = {}) {
  const brokers = inject('brokers');
  const topicPrefix = `test-${randomUUID()}`;
  const cluster = new Cluster({ brokers: [brokers], topicPrefix });
  const topic = cluster.topics.events;
  const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
  await cluster.withAdmin(async (admin) => {
    await admin.createTopics({ topics: [{ topic, numPartitions: 3, configEntries }], waitForLeaders: false });
    await vi.waitFor(() => admin.fetchTopicOffsets(topic), { timeout: 30_000 });
  });

  async function read(): Promise<{ key: string; value: string }[]> {
    const args = ['-C', '-b', brokers, '-t', topic, '-e', '-q', '-J', '-X', 'fetch.wait.max.ms=10'];
    const { stdout } = await execa('kcat', args, { lines: true });
    return stdout.map((line) => JSON.parse(line)).map(({ key, payload }) => ({ key, value: payload }));
  }

  return { brokers, topicPrefix, env: { KAFKA_BROKERS: brokers, HOOKRAIL_TOPIC_PREFIX: topicPrefix }, read };
}

/** An address that hangs up on everyone until `recover` is called, and from then on leads to the broker. */
export async function startBrokerOutage() {
  const [host, port] = inject('brokers').split(':');
  let isDown = true;
  const server = createServer((client) => {
    if (isDown) return void client.destroy();
    const broker = connect(Number(port), host);
    client.on('error', () => broker.destroy()).pipe(broker);
    broker.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { brokers: `127.0.0.1:${(server.address() as AddressInfo).port}`, recover: () => (isDown = false) };
}
