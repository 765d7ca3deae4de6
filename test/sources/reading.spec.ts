import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CloudEvent, Kafka } from 'cloudevents';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { kafkajs } from '#kafka/kafkajs.js';
import { expectProblem } from '../api/expectations.js';
import { createTopic, deleteTopic } from '../support/existing-topics.js';
import { ensurePythonProgram } from '../support/python-programs.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE, unique } from '../support/stack.js';
import { until } from '../support/until.js';
import { dataOf, verify } from '../support/verify.js';

const python = join(dirname(await ensurePythonProgram('confluent-kafka', '2.16.2')), 'python');
const stack = await sharedStack();
const { call, ok, cluster } = stack;

const plain = {
  workspace: { header: 'tenant' },
  type: { pointer: '/kind' },
  id: { pointer: '/payment/id' },
  data: { pointer: '/payment' },
};

async function send(topic: string, messages: any[]) {
  const producer = cluster.client.producer({
    allowAutoTopicCreation: false,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  await producer.send({ topic, messages }).finally(() => producer.disconnect());
}

/** A topic, an endpoint, and the name for a source between them. */
async function setUp(partitions = 1) {
  const [topic, endpoint] = await Promise.all([
    createTopic(cluster, undefined, partitions),
    stack.endpoint(),
  ]);
  const path = `/sources/${unique('s')}`;
  return {
    ...endpoint,
    topic,
    path,
    put: (changes = {}) => ok('PUT', path, { body: { topic, ...plain, ...changes } }),
    pay: (id: string, { kind = TYPE, ...more }: any = {}) =>
      send(topic, [
        {
          headers: { tenant: endpoint.workspace },
          value: JSON.stringify({ kind, payment: { id } }),
          ...more,
        },
      ]),
    /** Every stored event's id, once the last has been delivered. */
    idsUpTo: async (last: string) => {
      await endpoint.receiver.waitFor(last);
      const { data } = await ok('GET', '/events', { workspace: endpoint.workspace });
      return data.map(({ id }) => id).toReversed();
    },
  };
}

describe.concurrent('a source', () => {
  it("delivers what Python's confluent-kafka wrote, byte for byte", async () => {
    const { topic, put, workspace, receiver, secret } = await setUp(3);
    await put({ occurredAt: { pointer: '/at' }, orderingKey: { key: true } });
    const program = fileURLToPath(new URL('../support/produce_in_python.py', import.meta.url));
    await execa(python, [program, stack.env.KAFKA_BROKERS, topic, workspace]);

    await receiver.waitForCount(20);
    const request = await receiver.waitFor('90071992547409900007');
    expect(dataOf(request)).toBe('{ "id": 90071992547409900007, "amount": 10.50, "payer": "Zo\\u00eb" }');
    expect(verify(secret, request)).toMatchObject({ type: TYPE, occurredAt: '2027-01-02T10:00:00.000Z' });
    expect(await ok('GET', `/events/${request.eventId}`, { workspace })).toMatchObject({
      orderingKey: 'account-1',
    });
  });

  it('delivers CloudEvents from the official SDK in both modes, once for each source and id', async () => {
    const { topic, path, workspace, receiver, secret, idsUpTo } = await setUp();
    await ok('PUT', path, { body: { topic, format: 'cloudevents', workspace: { header: 'ce_tenant' } } });
    const time = new Date(Date.now() - 60_000).toISOString();
    const event = (source: string, id: string) =>
      new CloudEvent({
        source,
        id,
        time,
        type: TYPE,
        tenant: workspace,
        datacontenttype: 'application/json',
        data: { source },
      });
    // The SDK leaves the value to be serialized, and has headers for attributes that are not set.
    const binary = (given) => {
      const { headers, value, ...message } = Kafka.binary(given) as any;
      const set = Object.entries(headers).filter(([, text]) => text !== undefined);
      return { ...message, headers: Object.fromEntries(set), value: JSON.stringify(value) };
    };
    await send(topic, [
      binary(event('/shop', '1')),
      Kafka.structured(event('/till', '1')),
      Kafka.structured(event('/shop', '1')),
      binary(event('/shop', '2')),
    ]);

    expect(await idsUpTo('/shop#2')).toEqual(['/shop#1', '/till#1', '/shop#2']);
    for (const source of ['/shop', '/till']) {
      const webhook = verify(secret, await receiver.waitFor(`${source}#1`));
      expect(webhook).toMatchObject({ type: TYPE, occurredAt: time, data: { source } });
    }
    expect((await ok('GET', `/rejected-events?workspace=${workspace}`)).data).toEqual([]);
  });

  it('starts at the end whatever the timestamps, keeps its place, and goes back for `from`', async () => {
    const { put, pay, idsUpTo } = await setUp();
    const ago = (minutes: number) => Date.now() - minutes * 60_000;
    await pay('oldest', { timestamp: ago(30) });
    await pay('old', { timestamp: ago(10) });
    await pay('late', { timestamp: ago(20) });
    await put();
    await pay('first');
    await put({ types: ['*'] });
    await pay('second');
    expect(await idsUpTo('second')).toEqual(['first', 'second']);

    await put({ from: new Date(ago(25)).toISOString() });
    expect(await idsUpTo('late')).toEqual(['first', 'second', 'old', 'late']);
  });

  it('moves to another topic without a fault', async () => {
    const { put, pay, receiver, path, workspace } = await setUp();
    await put();
    await pay('here');
    await receiver.waitFor('here');
    const other = await setUp();
    await put({ topic: other.topic });
    await other.pay('there', { headers: { tenant: workspace } });

    await receiver.waitFor('there');
    expect(stack.output()).not.toContain(`${path.split('/')[2]} cannot read`);
  });

  it('counts the types it leaves out, and the records before a later `from`', async () => {
    const { put, pay, idsUpTo, workspace } = await setUp();
    const from = Date.now() + 600_000;
    await put({ types: ['payment.*'], from: new Date(from).toISOString() });
    await pay('early');
    await pay('other', { kind: 'Not even a type', timestamp: from });
    await pay('wanted', { timestamp: from });

    expect(await idsUpTo('wanted')).toEqual(['wanted']);
    expect((await ok('GET', `/rejected-events?workspace=${workspace}`)).data).toEqual([]);
    const metrics = await (await fetch(`${stack.dispatcher.url}/metrics`)).text();
    expect(metrics).toMatch(/^hookrail_events_total\{.*result="ignored".*\} 2$/m);
  });

  it('rejects what it cannot map, which is replayed once after the fix', async () => {
    const { put, pay, idsUpTo, path, receiver } = await setUp();
    await put({ workspace: { header: 'customer' } });
    await pay('unmapped');
    const rejected = await until(
      'the rejection',
      async () => (await ok('GET', '/rejected-events?eventId=unmapped')).data[0],
    );
    expect(rejected).toMatchObject({
      source: path.split('/')[2],
      reason: 'INVALID_FIELD',
      message: 'workspace is required (read from header customer)',
    });
    const replay = () => call('POST', `/rejected-events/${rejected.id}/replay`);
    expectProblem(await replay(), 409, 'REJECTED_EVENT_UNUSABLE');

    await put();
    await pay('mapped');
    await receiver.waitFor('mapped');
    expect((await replay()).status).toBe(202);
    await put({ id: undefined });
    expect((await replay()).body).toMatchObject({ eventId: 'unmapped' });
    const last = await stack.publish({ workspace: (await replay()).body.workspace });
    expect(await idsUpTo(last)).toEqual(['mapped', 'unmapped', last]);

    await put({ workspace: { constant: 'another' } });
    expect((await replay()).body.detail).toContain('another workspace');
    await put({ topic: await createTopic(cluster, undefined, 1) });
    expect((await replay()).body.detail).toContain('another topic');
  });

  it('stops waiting for a later `from` that is taken back', async () => {
    const { put, pay, receiver } = await setUp();
    await put({ from: '2999-01-01T00:00:00Z' });
    expect((await put()).from).toBeNull();
    await pay('at-once');
    await receiver.waitFor('at-once');
  });

  it('shares a topic with another, and reads nothing once deleted', async () => {
    const { put, pay, topic, path, receiver, idsUpTo } = await setUp();
    const other = await stack.endpoint();
    await put();
    await ok('PUT', `${path}-copy`, { body: { topic, ...plain, workspace: { constant: other.workspace } } });
    await pay('both');
    await Promise.all([receiver.waitFor('both'), other.receiver.waitFor('both')]);

    await ok('DELETE', path);
    await pay('one');
    await other.receiver.waitFor('one');
    expect(await idsUpTo('both')).toEqual(['both']);
    expectProblem(await call('GET', path), 404, 'SOURCE_NOT_FOUND');
  });

  it("shows in a dry run how the topic's latest records would be read", async () => {
    const { put, pay, topic, path, workspace } = await setUp();
    for (const kind of [TYPE, TYPE, 'payment.unknown', 'audit']) await pay('7', { kind });
    const body = { topic, ...plain, types: ['payment.*'] };
    const tried = await ok('POST', `${path}/dry-run?limit=3`, { body });
    expect(tried.records).toMatchObject([
      { offset: 3, result: 'ignored', type: 'audit' },
      { offset: 2, result: 'rejected', reason: 'UNKNOWN_TYPE' },
      { offset: 1, result: 'accepted', id: '7', workspace, data: '{"id":"7"}' },
    ]);
    expect((await call('GET', path)).status).toBe(404);

    const stored = await put(body);
    expect(await ok('POST', `${path}/dry-run?limit=3`)).toEqual(tried);
    expect(await ok('PUT', path, { body: stored })).toMatchObject(body);
    expect((await ok('GET', '/sources')).data).toContainEqual(await ok('GET', path));
  });

  it.for([
    ['topic', { topic: 'no-such-topic' }],
    ['topic', { topic: stack.topics.events }],
    ['type', { type: undefined }],
    ['type.pointer', { type: { pointer: 'kind' } }],
    ['workspace', { workspace: { header: 'tenant', key: true } }],
    ['id', { id: { constant: '1' } }],
  ] as const)('is refused for a bad %s', async ([field, change]) => {
    const answer = await call('PUT', '/sources/bad', { body: { topic: 'billing', ...plain, ...change } });
    expect(answer).toMatchObject({ status: 400, body: { errors: [{ field }] } });
  });
});

it('outlives the loss of its topic, a restart and a restored database, holding up nothing else', async () => {
  for (const { name } of (await ok('GET', '/sources')).data) await ok('DELETE', `/sources/${name}`);
  const [lost, kept] = await Promise.all([setUp(), setUp()]);
  await kept.pay('history');
  await Promise.all([lost.put(), kept.put()]);
  await lost.pay('before');
  await lost.receiver.waitFor('before');
  const [backup] = await stack.sql('select * from hookrail.topic_offsets where topic = $1', [kept.topic]);

  const reaches = (metric: string, { path }: { path: string }, value: number) =>
    until(
      `${metric} to be ${value}`,
      async () => {
        const text = await (await fetch(`${stack.dispatcher.url}/metrics`)).text();
        return text.includes(`hookrail_${metric}{source="${path.split('/')[2]}"} ${value}\n`);
      },
      60_000,
    );
  await deleteTopic(cluster, lost.topic);
  await kept.pay('meanwhile');
  await kept.receiver.waitFor('meanwhile');
  await kept.receiver.waitFor(await stack.publish(kept));
  await reaches('source_up', lost, 0);
  await reaches('source_up', kept, 1);
  await reaches('source_lag_records', kept, 0);
  await reaches('source_stalled_seconds', kept, 0);
  expect((await fetch(`${stack.dispatcher.url}/readyz`)).status).toBe(200);

  await stack.dispatcher.stop();
  await stack.sql(`delete from hookrail.events where workspace_id = $1`, [kept.workspace]);
  await stack.sql(
    'update hookrail.topic_offsets set next_offset = $2, record_time_ms = $3 where topic = $1',
    [kept.topic, backup.next_offset, backup.record_time_ms],
  );
  await createTopic(cluster, lost.topic);
  await lost.pay('anew');
  await lost.pay('after');
  await kept.pay('restarted');
  await stack.start(['dispatcher']);
  expect(await lost.idsUpTo('after')).toEqual(['before', 'anew', 'after']);
  expect(await kept.idsUpTo('restarted')).toEqual(['meanwhile', 'restarted']);
});
