import { describe, expect, it } from 'vitest';
import { noCounts } from '#domain/jobs.js';
import { expectProblem } from '../api/expectations.js';
import { endOf, lifecycle, untilAllFinished } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE, startStack } from '../support/stack.js';
import { until } from '../support/until.js';

const stack = await sharedStack({ dispatchers: 2 });
const { act, patch, event, read, untilEndpoint } = lifecycle(stack);
await stack.ok('PUT', '/event-types/other.thing', { body: { description: 'Another' } });

async function countsOf(endpoint, kind: string, body = {}) {
  const answer = await act(endpoint, kind, body);
  const job = await endOf(stack, endpoint, answer.body.job ?? answer.body);
  expect(job).toMatchObject({ status: 'SUCCEEDED', progress: 1 });
  return job.counts;
}

const received = ({ receiver }) => receiver.requests.map(({ eventId }) => eventId).sort();

/** An endpoint that was disabled with 30 deliveries unfinished, and then missed 20 events. */
async function afterOutage() {
  const policy = { disableOnGone: true };
  const endpoint = await stack.endpoint({ status: 'PAUSED', reply: 410, policy, eventTypes: [TYPE] });
  const cancelled = await stack.publishMany(endpoint, 30);
  await event(endpoint, cancelled.at(-1)!);
  await patch(endpoint, { status: 'ACTIVE' });
  await untilEndpoint(endpoint, 'DISABLED_FAILING');
  const missed = await stack.publishMany(endpoint, 20);
  await event(endpoint, await stack.publish(endpoint, { type: 'other.thing' }));
  await untilAllFinished(stack, endpoint);
  endpoint.receiver.requests.length = 0;
  endpoint.receiver.reply = 200;
  return { endpoint, all: [...cancelled, ...missed].sort() };
}

/** Events that are stored before the workspace has an endpoint. */
async function lateEndpoint(on, count: number, fields) {
  const workspace = await on.workspace();
  const ids = await on.publishMany({ workspace }, count);
  await lifecycle(on).event({ workspace }, ids.at(-1));
  return { ids, endpoint: await on.endpoint({ workspace, ...fields }) };
}
const SINCE_EVER = { since: '2020-01-01T00:00:00Z' };

describe.concurrent('jobs', () => {
  it('recover and replay bring each event once, also when run twice at once and again', async () => {
    const { endpoint, all } = await afterOutage();
    expectProblem(await act(endpoint, 'recover'), 409, 'WEBHOOK_ENDPOINT_NOT_ACTIVE');
    expect(await countsOf(endpoint, 'recover', { dryRun: true })).toEqual({ ...noCounts, recovered: 30 });
    await act(endpoint, 'enable');
    expect(await countsOf(endpoint, 'replay', { dryRun: true })).toEqual({ ...noCounts, replayed: 20 });
    expect(received(endpoint)).toEqual([]);

    const counts = await Promise.all(
      ['recover', 'recover', 'replay', 'replay'].map((kind) => countsOf(endpoint, kind)),
    );
    expect([counts[0].recovered + counts[1].recovered, counts[2].replayed + counts[3].replayed]).toEqual([
      30, 20,
    ]);
    await untilAllFinished(stack, endpoint);
    for (const kind of ['recover', 'replay']) expect(await countsOf(endpoint, kind)).toEqual(noCounts);
    expect(received(endpoint)).toEqual(all);
    expect((await stack.ok('GET', `/endpoints/${endpoint.id}/jobs`, endpoint)).data).toHaveLength(8);
  });

  it('catch up as one job, which a dry run counts without enabling', async () => {
    const { endpoint, all } = await afterOutage();
    await patch(endpoint, { eventTypes: ['*'] });
    const expected = { ...noCounts, recovered: 30, replayed: 20 };
    expect(await countsOf(endpoint, 'enable', { catchUp: true, dryRun: true })).toEqual(expected);
    expect((await read(endpoint)).status).toBe('DISABLED_FAILING');

    expect(await countsOf(endpoint, 'enable', { catchUp: true })).toEqual(expected);
    await untilAllFinished(stack, endpoint);
    expect(await countsOf(endpoint, 'enable', { catchUp: true })).toEqual(noCounts);
    expect(received(endpoint)).toEqual(all);
  });

  it('bring waiting retries forward, within the span asked for', async () => {
    const endpoint = await stack.endpoint({ reply: 500, policy: { waits: ['1h'] } });
    const older = await stack.delivery(endpoint, await stack.publish(endpoint), 'RETRYING');
    const newer = await stack.delivery(endpoint, await stack.publish(endpoint), 'RETRYING');
    endpoint.receiver.reply = 200;

    const until = newer.createdAt;
    expect(await countsOf(endpoint, 'recover', { until })).toEqual({ ...noCounts, broughtForward: 1 });
    expect(await stack.delivery(endpoint, older.eventId, 'SUCCEEDED')).toMatchObject({ resendCount: 0 });
    expect(await stack.delivery(endpoint, newer.eventId, 'RETRYING')).toMatchObject({ attemptCount: 1 });
    const backwards = { since: until, until: older.createdAt };
    expectProblem(await act(endpoint, 'recover', backwards), 400, 'VALIDATION_FAILED', 'since');
  });

  it('count what they skip, and leave tests alone', async () => {
    const endpoint = await stack.endpoint({ reply: 500, policy: { waits: [], maxResends: 1 } });
    const [erased, failing] = await stack.publishMany(endpoint, 2);
    await act(endpoint, 'test');
    await event(endpoint, failing!);
    await untilAllFinished(stack, endpoint);
    await stack.sql(
      'delete from hookrail.event_bodies where event_seq = (select seq from hookrail.events where id = $1)',
      [erased],
    );

    expect(await countsOf(endpoint, 'recover')).toEqual({ ...noCounts, recovered: 1, skippedBodyExpired: 1 });
    await untilAllFinished(stack, endpoint);
    expect(await countsOf(endpoint, 'recover')).toEqual({
      ...noCounts,
      skippedLimitReached: 1,
      skippedBodyExpired: 1,
    });
  });

  it('give way to live traffic, and stop when cancelled', async () => {
    const { endpoint } = await lateEndpoint(stack, 3000, { rateLimit: 20 });
    const job = (await act(endpoint, 'replay', SINCE_EVER)).body;
    await endpoint.receiver.waitForCount(3);
    // Behind the job's first thousand, it would take 50 s.
    await endpoint.receiver.waitFor(await stack.publish(endpoint));

    const cancelled = await stack.ok('POST', `/jobs/${job.id}/cancel`, endpoint);
    expect(cancelled.status).toBe('CANCELLED');
    expect(cancelled.counts.replayed).toBeLessThanOrEqual(2000);
    await patch(endpoint, { rateLimit: null });
    await untilAllFinished(stack, endpoint);
    expect(endpoint.receiver.requests).toHaveLength(cancelled.counts.replayed + 1);
  });

  it('fail when their endpoint is disabled under them, even for a moment', async () => {
    const { endpoint } = await lateEndpoint(stack, 3000, { rateLimit: 1 });
    const job = (await act(endpoint, 'replay', SINCE_EVER)).body;
    await endpoint.receiver.waitForCount(1);
    const set = (status) => `update hookrail.endpoints set status = '${status}' where id = '${endpoint.id}';`;
    await stack.sql(set('DISABLED_FAILING') + set('ACTIVE'));
    expect(await endOf(stack, endpoint, job)).toMatchObject({
      status: 'FAILED',
      error: 'The endpoint was disabled',
    });
  });

  it('carry on after a crash from where they were, still behind live traffic', async () => {
    await using own = await startStack();
    const { endpoint, ids } = await lateEndpoint(own, 3000, { rateLimit: 1 });
    const job = (await lifecycle(own).act(endpoint, 'replay', SINCE_EVER)).body;
    await until('progress', async () => (await own.ok('GET', `/jobs/${job.id}`, endpoint)).progress > 0);
    await lifecycle(own).patch(endpoint, { status: 'PAUSED' });
    await until(
      'no open request',
      async () => (await own.ok('GET', '/deliveries?status=sending', endpoint)).data.length === 0,
    );
    await own.dispatcher.kill();

    await lifecycle(own).patch(endpoint, { status: 'ACTIVE' });
    await (await own.start(['dispatcher'])).ready();
    ids.push(await own.publish(endpoint));
    await endpoint.receiver.waitFor(ids.at(-1));
    await lifecycle(own).patch(endpoint, { rateLimit: null });
    expect((await endOf(own, endpoint, job)).counts.replayed).toBe(3000);
    await untilAllFinished(own, endpoint);
    expect(received(endpoint)).toEqual(ids.sort());
  });
});
