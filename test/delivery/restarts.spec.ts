import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { startOwnServices } from '../support/own-services.js';
import { startStack } from '../support/stack.js';
import { lagOf } from '../support/topics.js';
import { until } from '../support/until.js';

describe.concurrent('a restart', () => {
  it('finds no lag and repeats nothing; and a first record that came meanwhile is read', async () => {
    await using stack = await startStack({ settings: { HOOKRAIL_PARTITIONS: '3' } });
    const endpoint = await stack.endpoint();
    await stack.publishMany(endpoint, 5);
    await endpoint.receiver.waitForCount(5);
    expect(await stack.dispatcher.stop()).toBe(0);
    expect(await lagOf(stack.cluster, 'router', stack.topics.events)).toBe(0);
    expect(await lagOf(stack.cluster, 'sender', stack.topics.deliveries)).toBe(0);

    const record = (id) =>
      JSON.stringify({ id, workspace: endpoint.workspace, type: 'payment.paid', data: 1 });
    const keys = Array.from({ length: 20 }, (_, index) => `key-${index}`);
    await Promise.all(keys.map((key) => stack.publishRecords([record(key)], key)));
    const dispatcher = await stack.start(['dispatcher']);
    await Promise.all(keys.map((key) => stack.delivery(endpoint, key, 'SUCCEEDED')));

    expect(endpoint.receiver.requests).toHaveLength(25);
    expect(await dispatcher.metric('hookrail_events_total{result="repeat"}')).toBe(0);
  });

  it('by SIGTERM drains an open request, records it and exits 0', async () => {
    await using stack = await startStack();
    const endpoint = await stack.endpoint({ reply: () => sleep(3000, 200) });
    const eventId = await stack.publish(endpoint);
    await endpoint.receiver.waitFor(eventId);

    expect(await stack.dispatcher.stop()).toBe(0);
    expect((await stack.delivery(endpoint, eventId, 'SUCCEEDED')).attemptCount).toBe(1);
    expect(endpoint.receiver.requests).toHaveLength(1);
  });

  it('of everything keeps a long wait, which then ends by the ladder', async () => {
    await using services = await startOwnServices();
    await using stack = await startStack(services.addresses);
    const reply = ({ attempt }) => (attempt === 1 ? 500 : 200);
    const endpoint = await stack.endpoint({ reply, policy: { waits: ['35s'] } });
    const eventId = await stack.publish(endpoint);
    await stack.delivery(endpoint, eventId, 'RETRYING');

    await Promise.all([stack.dispatcher.stop(), stack.api.stop()]);
    await Promise.all([services.kafka.stop(), services.postgres.stop()]);
    await Promise.all([services.kafka.start(), services.postgres.start()]);
    const dispatcher = await stack.start(['dispatcher']);

    const [first, second] = await endpoint.receiver.waitForCount(2, 60_000);
    expect(second.at - first.at).toBeGreaterThanOrEqual(35_000);
    expect(await dispatcher.metric('hookrail_ladder_hops_total')).toBeGreaterThan(0);
    expect(await dispatcher.metric('hookrail_sweep_rescues_total')).toBe(0);
  });
});

it('waits out an outage of PostgreSQL and one of Kafka, says so, and rejects nothing', async () => {
  await using services = await startOwnServices();
  await using stack = await startStack(services.addresses);
  const endpoint = await stack.endpoint();
  const notReady = () =>
    until('the dispatcher not to be ready', async () => !(await stack.dispatcher.isReady()));

  await services.postgres.kill();
  const during = await stack.publishMany(endpoint, 20);
  await notReady();
  await until('the fault in the log', () => stack.dispatcher.output().includes('router cannot handle'));
  await services.postgres.start();
  await endpoint.receiver.waitForCount(20);

  await services.kafka.kill();
  await notReady();
  await services.kafka.start();
  await stack.dispatcher.ready();
  const after = await stack.publish(endpoint);
  await stack.delivery(endpoint, after, 'SUCCEEDED');

  expect(endpoint.receiver.requests.map(({ eventId }) => eventId).sort()).toEqual([...during, after].sort());
  expect((await stack.ok('GET', '/rejected-events')).data).toEqual([]);
});
