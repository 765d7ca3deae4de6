import { afterAll, expect, it } from 'vitest';
import { Database } from '#database/database.js';
import { addEndpointHours } from '#database/statements/endpoint-hours.js';
import { MOST_COUNTED_EXACTLY, readSystemBacklog } from '#database/statements/system-backlog.js';
import { expireTicks } from '#database/statements/system-ticks.js';
import { HOUR_MS, noFigures, startOfHour } from '#domain/attempt-figures.js';
import { rungs } from '#domain/ladder.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';
import { expectProblem } from './expectations.js';

const stack = await sharedStack();
const database = new Database(stack.env.DATABASE_URL);
afterAll(() => database.close());

const untilAnswer = (path: string, holds: (answer: any) => unknown) =>
  until(path, async () => {
    const answer = await stack.ok('GET', path);
    return holds(answer) && answer;
  });

it('shows an idle system as zeros, with no success rate', async () => {
  const overview = await untilAnswer('/overview', ({ lag }) => lag);
  expect(overview).toMatchObject({
    now: { deliveriesPerSecond: 0, successRate: null, meanDurationMs: null },
    backlog: { pending: 0, sending: 0, retrying: 0, oldestCreatedAt: null, isEstimate: false },
    lag: { router: 0, ladder: rungs.map(({ name }) => ({ rung: name, waiting: 0 })) },
  });
  expect((await stack.ok('GET', '/overview/worst-endpoints')).data).toEqual([]);
});

it('sums up all workspaces, shows retries on their rung, and names the worst endpoint without its secrets', async () => {
  const healthy = await stack.endpoint();
  const { url } = await stack.receiver(500);
  const dead = await stack.endpoint({
    policy: { waits: ['90m'] },
    url: `${url.replace('//', '//user:hunter2@')}?token=hunter2`,
  });
  await Promise.all([stack.publishMany(healthy, 6), stack.publishMany(dead, 2)]);

  const { total, series, backlog, lag } = await untilAnswer(
    '/overview',
    ({ total, backlog, lag }) =>
      total.succeeded + total.failed === 8 && backlog.retrying === 2 && lag?.ladder[6].waiting === 2,
  );
  expect(total).toMatchObject({ succeeded: 6, failed: 2, exhausted: 0, successRate: 0.75 });
  expect(series.reduce((sum, step) => sum + step.succeeded, 0)).toBe(6);
  expect(backlog.isEstimate).toBe(false);
  expect(lag.ladder.filter(({ waiting }) => waiting)).toEqual([{ rung: '1h', waiting: 2 }]);

  const { data } = await untilAnswer('/overview/worst-endpoints', ({ data }) => data[0]?.failed === 2);
  expect(data).toMatchObject([
    { id: dead.id, workspace: dead.workspace, successRate: 0, failingSince: expect.any(String) },
  ]);
  expect(data[0].url).toBe(`${new URL(url).href}?********`);

  await stack.ok('DELETE', `/endpoints/${dead.id}`, dead);
  await untilAnswer('/overview/worst-endpoints', ({ data }) => data.length === 0);
});

it('counts the events that no router has read', async () => {
  await untilAnswer('/overview', ({ lag }) => lag?.router === 0 && lag.sender === 0);
  await stack.dispatcher.stop();
  await stack.publishMany({ workspace: 'anyone' }, 5);
  await untilAnswer('/overview', ({ lag }) => lag?.router === 5);
});

it('turns ticks into rates for each span, and forgets them after a day', async () => {
  await stack.sql('truncate hookrail.system_ticks');
  await stack.sql(
    `insert into hookrail.system_ticks
     select date_trunc('hour', now()) + n * interval '10 s', 300, 100, 1, 8000 from generate_series(-9500, 720) n`,
  );
  for (const [span, stepSeconds, steps] of [
    ['15m', 10, 90],
    ['1h', 60, 60],
    ['24h', 900, 96],
  ] as const) {
    const overview = await stack.ok('GET', `/overview?span=${span}`);
    const rates = { deliveriesPerSecond: 30, failuresPerSecond: 10, successRate: 0.75, meanDurationMs: 20 };
    expect(overview.stepSeconds).toBe(stepSeconds);
    expect(overview.series.slice(0, -1)).toMatchObject(Array.from({ length: steps }, () => rates));
    const seconds = overview.now.succeeded / overview.now.deliveriesPerSecond;
    expect(seconds).toBeGreaterThan(9.9);
    expect(seconds).toBeLessThan(20.1);
  }
  await expireTicks(database.general);
  const [{ age }] = await stack.sql(
    `select extract(epoch from now() - min(at)) / 3600 as age from hookrail.system_ticks`,
  );
  expect(Number(age)).toBeCloseTo(25, 0);
});

it('ranks endpoints by their failures in the hours asked for', async () => {
  const [earlier, worse, better] = await Promise.all([stack.endpoint(), stack.endpoint(), stack.endpoint()]);
  const hour = ({ id }: { id: string }, hoursAgo: number, succeeded: number, failed: number) => ({
    ...noFigures(),
    endpoint: id,
    hourMs: startOfHour(Date.now()) - hoursAgo * HOUR_MS,
    succeeded,
    failed,
    histogram: noFigures().histogram.fill(succeeded + failed, 0, 1),
  });
  await addEndpointHours(database.hot, [
    hour(earlier, 5, 0, 50),
    hour(earlier, 0, 150, 0),
    hour(worse, 0, 0, 9),
    hour(better, 0, 0, 3),
  ]);
  const worst = async (query: string) => (await stack.ok('GET', `/overview/worst-endpoints?${query}`)).data;
  expect(await worst('hours=2')).toMatchObject([{ id: worse.id }, { id: better.id }]);
  expect(await worst('hours=24&limit=2')).toMatchObject([
    { id: earlier.id, successRate: 0.75 },
    { id: worse.id },
  ]);
});

it('estimates a huge backlog from a sample', async () => {
  const count = MOST_COUNTED_EXACTLY + 10_000;
  // Wide rows make a large table of few.
  await stack.sql(
    `insert into hookrail.open_deliveries (id, endpoint_id, event_seq, position, event_id, type, epoch, body_bytes,
       created_at, cycle_failures, due_at)
     select 'whd_' || n, 'whe_any', n, n, repeat('e', 255), 'a', 0, 2, now(), (n % 3 = 0)::int, now()
     from generate_series(1, $1::int) n`,
    [count],
  );
  const { pending, retrying, isEstimate } = await readSystemBacklog(database);
  expect(isEstimate).toBe(true);
  expect(pending / count).toBeCloseTo(2 / 3, 1);
  expect(retrying / count).toBeCloseTo(1 / 3, 1);
});

it('finds workspaces by the start of their id, taken literally', async () => {
  for (const id of ['shop_1', 'shop_~', 'shopA', 'my-shop_1'])
    await stack.ok('PUT', `/workspaces/${id}`, { body: { name: id } });
  const first = await stack.ok('GET', '/workspaces?idPrefix=shop_&limit=1');
  const second = await stack.ok('GET', `/workspaces?idPrefix=shop_&cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(['shop_~', 'shop_1']);
});

it.each([
  ['/overview?span=1y', 'span'],
  ['/overview/worst-endpoints?hours=25', 'hours'],
  ['/workspaces?idPrefix=a%00', 'idPrefix'],
])('refuses %s', async (path, field) => {
  expectProblem(await stack.call('GET', path), 400, 'VALIDATION_FAILED', field);
});
