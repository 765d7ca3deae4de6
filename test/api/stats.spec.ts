import { expect, it } from 'vitest';
import { Database } from '#database/database.js';
import { expireEndpointHours } from '#database/retention/expire-rows.js';
import { MOST_COUNTED } from '#database/statements/backlog.js';
import { addEndpointHours } from '#database/statements/endpoint-hours.js';
import { HOUR_MS, addDuration, noFigures, startOfHour } from '#domain/attempt-figures.js';
import { letTimePass, lifecycle, tablesHolding } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';

const stack = await sharedStack();
const { act } = lifecycle(stack);
const iso = (ms: number) => new Date(ms).toISOString();
const statsOf = (endpoint, query = '') =>
  stack.ok('GET', `/endpoints/${endpoint.id}/stats${query}`, endpoint);
const untilStats = (endpoint, holds: (stats: any) => boolean) =>
  until('the figures', async () => {
    const stats = await statsOf(endpoint);
    return holds(stats) && stats;
  });

async function withDatabase(work: (database: Database) => Promise<unknown>) {
  const database = new Database(stack.env.DATABASE_URL);
  await work(database).finally(() => database.close());
}

function oneSuccess(endpoint: string, hourMs: number, durationMs: number) {
  const hour = { ...noFigures(), endpoint, hourMs, succeeded: 1 };
  addDuration(hour, durationMs);
  return hour;
}

it('counts attempts and deliveries that ran out, and leaves tests out', async () => {
  const endpoint = await stack.endpoint({
    policy: { waits: ['250ms'] },
    reply: ({ eventId }) => (eventId === 'bad' ? letTimePass(60).then(() => 500) : 200),
  });
  const test = (await act(endpoint, 'test')).body;
  await stack.delivery(endpoint, test.eventId, 'SUCCEEDED');
  await stack.publishMany(endpoint, 5);
  await stack.publish(endpoint, { id: 'bad' });

  const stats = await untilStats(endpoint, ({ total }) => total.succeeded >= 5 && total.exhausted > 0);
  expect(stats.total).toMatchObject({ succeeded: 5, failed: 2, exhausted: 1 });
  expect(stats.total.durationMs.p95).toBeGreaterThan(50);
  expect(stats.hours).toHaveLength(24);
  expect(stats.hours[0]).toEqual({
    hour: stats.since,
    succeeded: 0,
    failed: 0,
    exhausted: 0,
    durationMs: null,
  });
  expect((await statsOf(endpoint)).backlog).toEqual({
    pending: 0,
    sending: 0,
    retrying: 0,
    isCapped: false,
    oldestCreatedAt: null,
  });
});

it('shows the backlog by status, with its oldest arrival', async () => {
  const endpoint = await stack.endpoint({
    policy: { waits: ['1h'], timeout: '60s' },
    reply: 500,
    maxInFlight: 1,
  });
  const oldest = await stack.delivery(endpoint, await stack.publish(endpoint), 'RETRYING');
  endpoint.receiver.reply = 'never';
  await stack.publishMany(endpoint, 3);
  const { backlog } = await untilStats(
    endpoint,
    ({ backlog }) => backlog.sending > 0 && backlog.pending === 2,
  );
  expect(backlog).toEqual({
    pending: 2,
    sending: 1,
    retrying: 1,
    isCapped: false,
    oldestCreatedAt: oldest.createdAt,
  });
  await stack.ok('DELETE', `/endpoints/${endpoint.id}`, endpoint);
  endpoint.receiver.close();
});

it('stops counting a huge backlog, says so, and still finds its retries and its oldest', async () => {
  const endpoint = await stack.endpoint({ status: 'PAUSED' });
  const first = Date.now() - HOUR_MS;
  await stack.sql(
    `insert into hookrail.open_deliveries (id, endpoint_id, event_seq, position, event_id, type, epoch, body_bytes,
       created_at, cycle_failures, due_at)
     select 'whd_' || n, $1, -n, -n, n, 'a', 0, 2, at, (n > $3)::int, case when n > $3 then now() + '1h' else at end
     from generate_series(1, $3 + 3) n, lateral (select $2::timestamptz + (n - 1) * interval '1 ms' as at) arrival`,
    [endpoint.id, iso(first), MOST_COUNTED + 50],
  );
  expect((await statsOf(endpoint)).backlog).toEqual({
    pending: MOST_COUNTED,
    sending: 0,
    retrying: 3,
    isCapped: true,
    oldestCreatedAt: iso(first),
  });
});

it('adds up what several writers saw, shows the hours asked for, and forgets with the log', async () => {
  const endpoint = await stack.endpoint();
  const start = startOfHour(Date.now()) - 100 * HOUR_MS;
  const span = `?since=${iso(start + 1)}&until=${iso(start + 3 * HOUR_MS)}`;
  await withDatabase(async ({ hot, general }) => {
    const write = (ms: number) =>
      addEndpointHours(hot, [
        oneSuccess('whe_erased', start, ms),
        ...[0, 2, 3].map((hours) => oneSuccess(endpoint.id, start + hours * HOUR_MS, ms)),
      ]);
    await Promise.all([write(10), write(100), write(1000)]);
    const durationMs = { mean: 370, p50: 100, p95: 1000, max: 1000 };
    expect(await statsOf(endpoint, span)).toMatchObject({
      total: { succeeded: 6, durationMs: { mean: 370, max: 1000 } },
      hours: [{ hour: iso(start), succeeded: 3, durationMs }, { succeeded: 0 }, { succeeded: 3 }],
    });

    await expireEndpointHours(general, new Date(start + 2.5 * HOUR_MS), new AbortController().signal);
    expect((await statsOf(endpoint, span)).hours.map(({ succeeded }) => succeeded)).toEqual([0, 0, 3]);
  });

  await stack.ok('DELETE', `/workspaces/${endpoint.workspace}`);
  await until(
    'the figures to go',
    async () => (await tablesHolding(stack, endpoint.id)).join() === 'audit_entries',
  );
});

it.each([
  'since=2020-01-02T00:00:00Z&until=2020-01-01T00:00:00Z',
  'since=2020-01-01T00:00:00Z',
  'since=soon',
])('refuses %s', async (query) => {
  const endpoint = await stack.endpoint();
  const { status, body } = await stack.call('GET', `/endpoints/${endpoint.id}/stats?${query}`, endpoint);
  expect([status, body.errors[0].field]).toEqual([400, 'since']);
});

it('saves the last figures as a dispatcher stops', async () => {
  const endpoint = await stack.endpoint();
  await stack.publishMany(endpoint, 3);
  await endpoint.receiver.waitForCount(3);
  await stack.dispatcher.stop();
  expect((await statsOf(endpoint)).total.succeeded).toBe(3);
});
