import { expect, it } from 'vitest';
import { Database } from '#database/database.js';
import { findStoredEvents } from '#database/statements/missed.js';
import { selectEvents } from '../../apps/dispatcher/src/housekeeping/jobs/job-selection.js';
import { lifecycle } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';

const stack = await sharedStack();
const { act, event, patch, read, untilEndpoint } = lifecycle(stack);
const filter = { amount: { $gte: 100 }, 'customer.country': { $in: ['BR'] } };
const payment = (amount: number | string, note = '') => ({
  data: `{"amount":${amount},"customer":{"country":"BR"},"note":"${note}"}`,
});
const reasons = async (endpoint, id: string) =>
  (await event(endpoint, id)).skipped.map(({ reason }) => reason);
const eventIds = (requests) => requests.map(({ eventId }) => eventId).sort();
const countsOf = (endpoint, job) =>
  until('the job to succeed', async () => {
    const { status, counts } = await stack.ok('GET', `/jobs/${job.id}`, endpoint);
    return status === 'SUCCEEDED' && counts;
  });

it('sends what matches, says why it skipped the rest, and follows changes', async () => {
  const endpoint = await stack.endpoint({ filter });
  const plain = await stack.endpoint({ workspace: endpoint.workspace });
  expect([(await read(endpoint)).filter, (await read(plain)).filter]).toEqual([filter, null]);

  const small = await stack.publish(endpoint, payment(99.99));
  await endpoint.receiver.waitFor(await stack.publish(endpoint, payment(100)));
  expect(await event(endpoint, small)).toMatchObject({
    deliveries: [{ endpointId: plain.id }],
    skipped: [{ endpointId: endpoint.id, reason: 'FILTERED_OUT' }],
  });

  await patch(endpoint, { filter: { amount: Number.MAX_SAFE_INTEGER } });
  await patch(endpoint, { description: 'Keeps the filter' });
  for (const amount of ['100', '9007199254740992', '9007199254740993'])
    expect(await reasons(endpoint, await stack.publish(endpoint, payment(amount)))).toEqual(['FILTERED_OUT']);
  await endpoint.receiver.waitFor(await stack.publish(endpoint, payment('9007199254740991')));

  await patch(endpoint, { filter: null });
  await endpoint.receiver.waitFor(await stack.publish(endpoint, payment(1)));
});

it('sends a test whatever the filter', async () => {
  const endpoint = await stack.endpoint({ filter });
  await endpoint.receiver.waitFor((await act(endpoint, 'test')).body.eventId);
});

it.each([
  ['{"id":9007199254740993}', 'filter.id'],
  ['{"a":{"$regex":"b"}}', 'filter.a.$regex'],
  ['{"$or":[{"__proto__":1}]}', 'filter.$or[0].__proto__'],
  ['"amount > 1"', 'filter'],
])('refuses %s as it is saved', async (json, field) => {
  const { id, workspace, receiver } = await stack.endpoint();
  const body = `{"url":"${receiver.url}","filter":${json}}`;
  for (const answer of [
    await stack.call('POST', '/endpoints', { workspace, body }),
    await stack.call('PATCH', `/endpoints/${id}`, { workspace, body }),
  ]) {
    expect(answer.body).toMatchObject({ status: 400, code: 'VALIDATION_FAILED', errors: [{ field }] });
  }
});

it('replays by the filter as it is now, reading large bodies a part at a time', async () => {
  const endpoint = await stack.endpoint({ filter: { amount: 0 } });
  const ids: string[] = [];
  for (let index = 0; index < 12; index++)
    ids.push(await stack.publish(endpoint, payment(index % 2 ? 1 : 100, 'x'.repeat(1_000_000))));
  await event(endpoint, ids.at(-1)!);

  const database = new Database(stack.env.DATABASE_URL);
  const stretch = {
    endpoint: endpoint.id,
    after: { createdAtMs: 0, eventSeq: 0 },
    untilMs: Date.now() + 60_000,
  };
  const stored = await findStoredEvents(database.general, stretch, 100);
  const sizes = new Map(stored.map(({ eventSeq }) => [eventSeq, 1_000_000]));
  const first = await selectEvents(database.general, { filter }, stored, sizes).finally(() =>
    database.close(),
  );
  expect([first.wanted.length, first.end?.eventId]).toEqual([5, ids[8]]);

  await patch(endpoint, { filter });
  for (const [dryRun, replayed] of [
    [true, 6],
    [false, 6],
    [false, 0],
  ]) {
    const { body: job } = await act(endpoint, 'replay', { dryRun });
    expect(await countsOf(endpoint, job)).toMatchObject({ replayed, skippedBodyExpired: 0 });
  }
  expect(eventIds(await endpoint.receiver.waitForCount(6))).toEqual(
    ids.filter((_, at) => at % 2 === 0).sort(),
  );
});

it('catches up on only what matches', async () => {
  const endpoint = await stack.endpoint({ filter, reply: 410, policy: { disableOnGone: true } });
  await stack.publish(endpoint, payment(100));
  await untilEndpoint(endpoint, 'DISABLED_FAILING');
  const [small, large] = [
    await stack.publish(endpoint, payment(1)),
    await stack.publish(endpoint, payment(200)),
  ];
  expect(await reasons(endpoint, large)).toEqual(['ENDPOINT_DISABLED']);

  endpoint.receiver.reply = 200;
  const { job } = (await act(endpoint, 'enable', { catchUp: true })).body;
  expect(await countsOf(endpoint, job)).toMatchObject({ recovered: 1, replayed: 1 });
  await endpoint.receiver.waitFor(large);
  expect((await event(endpoint, small)).deliveries).toEqual([]);
});
