import { execa } from 'execa';
import { expect, it } from 'vitest';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { readTopic } from '../support/topics.js';
import { until } from '../support/until.js';

const stack = await sharedStack();
const MIB = 1024 * 1024;

const rejected = (count, query = '') =>
  until(`${count} rejections`, async () => {
    const { data } = await stack.ok('GET', `/rejected-events?${query}`);
    return data.length >= count && data.toReversed();
  });

it('rejects unusable records with their reasons, keeps them, and delivers the record behind them', async () => {
  const endpoint = await stack.endpoint();
  const { workspace } = endpoint;
  const event = (fields) => JSON.stringify({ workspace, type: TYPE, data: {}, ...fields });
  const bad = ['', '{', 'null', '[]', event({ occurredAt: '2027-02-30T10:00:00Z' })];
  const input = [...bad, event({ id: 'good' })].map((value) => `key|${value}\n`).join('');
  await execa('kcat', ['-P', '-b', stack.env.KAFKA_BROKERS, '-t', stack.topics.events, '-K|', '-Z'], {
    input,
  });

  await endpoint.receiver.waitFor('good');
  expect((await rejected(5)).map(({ reason, message }) => [reason, message])).toEqual([
    ['INVALID_JSON', 'The record has no value'],
    ['INVALID_JSON', expect.stringContaining('not valid JSON')],
    ['INVALID_FIELD', 'The event must be a JSON object'],
    ['INVALID_FIELD', 'The event must be a JSON object'],
    ['INVALID_FIELD', expect.stringMatching(/^occurredAt /)],
  ]);
  const onTopic = await until('five records on the rejected topic', async () => {
    const records = await readTopic(stack.env.KAFKA_BROKERS, stack.topics.rejected);
    return records.length >= 5 && records;
  });
  expect(onTopic.map(({ payload }) => payload)).toEqual(bad);
  expect(onTopic[1].headers).toContain('INVALID_JSON');
  expect(endpoint.receiver.requests).toHaveLength(1);
});

it('gives a record with no workspace to nobody', async () => {
  const endpoints = await Promise.all([stack.endpoint(), stack.endpoint()]);
  await stack.publishRecords([JSON.stringify({ id: 'orphan', type: TYPE, data: {} })]);

  expect(await rejected(1, 'eventId=orphan')).toMatchObject([{ message: 'workspace is required' }]);
  for (const { workspace } of endpoints)
    expect((await stack.ok('GET', '/deliveries', { workspace })).data).toEqual([]);
});

it.for(['one batch', 'separate batches'])(
  'takes a repeated id once, and rejects other content, in %s',
  async (how) => {
    const endpoint = await stack.endpoint();
    const publish = (data) => stack.publish(endpoint, { id: 'once', data });
    if (how === 'one batch') await Promise.all(['1', '1', '2'].map(publish));
    else {
      await publish('1');
      await endpoint.receiver.waitFor('once');
      await publish('1');
      await publish('2');
    }
    const later = await stack.publish(endpoint);

    await stack.delivery(endpoint, later, 'SUCCEEDED');
    expect((await stack.ok('GET', '/deliveries?eventId=once', endpoint)).data).toHaveLength(1);
    expect(await rejected(1, `workspace=${endpoint.workspace}`)).toMatchObject([
      { reason: 'ID_CONFLICT', eventId: 'once', message: expect.stringContaining('other data') },
    ]);
  },
);

it('keeps ids apart by workspace', async () => {
  const endpoints = await Promise.all([stack.endpoint(), stack.endpoint()]);
  await Promise.all(
    endpoints.map((endpoint, data) => stack.publish(endpoint, { id: 'same', data: String(data) })),
  );

  const [first, second] = await Promise.all(endpoints.map(({ receiver }) => receiver.waitFor('same')));
  expect(first.id).not.toBe(second.id);
});

it('accepts a type from the moment it is created, and then a replay of what it rejected before', async () => {
  const endpoint = await stack.endpoint();
  const early = await stack.publish(endpoint, { type: 'refund.made' });
  const [rejection] = await rejected(1, `eventId=${early}`);
  expect(rejection.reason).toBe('UNKNOWN_TYPE');

  await stack.ok('PUT', '/event-types/refund.made', { body: { description: 'A refund', example: {} } });
  await endpoint.receiver.waitFor(await stack.publish(endpoint, { type: 'refund.made' }));
  await stack.ok('POST', `/rejected-events/${rejection.id}/replay`);
  await endpoint.receiver.waitFor(early);
});

it('takes a record of exactly 1 MiB, and keeps a larger one cut short', async () => {
  const endpoint = await stack.endpoint();
  const sized = (id, bytes) =>
    `{"id":"${id}","workspace":"${endpoint.workspace}","type":"${TYPE}","data":"`.padEnd(bytes - 2, 'x') +
    '"}';
  await stack.publishRecords([sized('over', MIB + 1), sized('far-over', 3 * MIB), sized('exact', MIB)]);

  await endpoint.receiver.waitFor('exact');
  expect(await rejected(2, `workspace=${endpoint.workspace}`)).toMatchObject([
    { eventId: 'over', reason: 'TOO_LARGE', truncated: true },
    { eventId: 'far-over', reason: 'TOO_LARGE', truncated: true },
  ]);
});

it('isolates a record that the database refuses', async () => {
  const endpoint = await stack.endpoint();
  await stack.sql(`alter table hookrail.events add constraint trap check (1 / (id <> 'trap')::int = 1)`);
  await Promise.all(['before', 'trap', 'after'].map((id) => stack.publish(endpoint, { id })));

  await Promise.all([endpoint.receiver.waitFor('before'), endpoint.receiver.waitFor('after')]);
  expect(await rejected(1, `workspace=${endpoint.workspace}`)).toMatchObject([{ reason: 'UNSTORABLE' }]);
});

it('stores and counts events that match no endpoint, or name a workspace that does not exist yet', async () => {
  const ids = [
    await stack.publish({ workspace: await stack.workspace() }),
    await stack.publish({ workspace: 'soon' }),
  ];

  for (const result of ['unmatched', 'no_workspace']) {
    await until(
      result,
      async () => (await stack.dispatcher.metric(`hookrail_events_total{result="${result}"}`)) === 1,
    );
  }
  expect(await stack.sql('select id from hookrail.events where id = any($1)', [ids])).toHaveLength(2);
});
