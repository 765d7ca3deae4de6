import { afterAll, expect, it } from 'vitest';
import { apiClient } from '../support/api-client.js';
import { notificationsAbout } from '../support/notifications.js';
import { startOwnServices } from '../support/own-services.js';
import { TYPE, freshSettings, startStack } from '../support/stack.js';
import { until } from '../support/until.js';
import { createOperatorKey, expectProblem } from './expectations.js';

const services = await startOwnServices();
const stack = await startStack({ ...services.addresses, dispatchers: 0 });
afterAll(async () => {
  await stack[Symbol.asyncDispose]();
  await services[Symbol.asyncDispose]();
});

const workspace = await stack.workspace();
const publish = (key?: string) =>
  stack.call('POST', '/events', { key, body: { workspace, type: TYPE, data: {} } });
const readiness = async ({ url }: { url: string }) => (await fetch(`${url}/readyz`)).json();

it('is not ready, and answers 503, until the database is migrated', async () => {
  const { DATABASE_URL } = await freshSettings(services.addresses);
  const server = await stack.start(['api'], { DATABASE_URL });
  const { call } = apiClient(() => server.url, stack.env.HOOKRAIL_OPERATOR_KEY);

  expect(await readiness(server)).toMatchObject({
    details: { database: { message: expect.stringContaining('migrate') } },
  });
  expectProblem(await call('GET', '/workspaces'), 503, 'SERVICE_UNAVAILABLE');
  expect(await server.stop()).toBe(0);
});

it('still publishes while the database is away, starts without it, and carries on once it is back', async () => {
  const { key } = await createOperatorKey(stack, 'publish');
  expect((await publish(key)).status).toBe(202);
  await services.postgres.stop();
  const late = await stack.start(['api']);
  const { call } = apiClient(() => late.url, stack.env.HOOKRAIL_OPERATOR_KEY);

  for (const path of ['/workspaces', '/deliveries']) {
    expectProblem(await stack.call('GET', path, { workspace }), 503, 'SERVICE_UNAVAILABLE');
    expectProblem(await call('GET', path, { workspace }), 503, 'SERVICE_UNAVAILABLE');
  }
  expect((await publish()).status).toBe(202);
  expect((await publish(key)).status).toBe(202);
  expect((await fetch(`${late.url}/healthz`)).status).toBe(200);
  expect(await readiness(stack.api)).toMatchObject({
    details: { database: { status: 'down' }, kafka: { status: 'up' } },
  });

  await services.postgres.start();
  await Promise.all([stack.api.ready(), late.ready()]);
  expect((await stack.call('GET', '/deliveries', { workspace })).status).toBe(200);
  expect((await call('GET', '/workspaces')).status).toBe(200);
  expect(await late.stop()).toBe(0);
});

it('answers 503 without waiting for a database that has gone silent', async () => {
  const blocking = stack
    .sql('begin; lock table hookrail.routing_versions; select pg_sleep(30); commit')
    .catch(() => {});
  const list = () => stack.call('GET', '/workspaces');
  await until('a refusal', async () => (await list()).body.detail === 'The database is not answering');
  expect((await publish()).status).toBe(202);

  await stack.sql(`select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'`);
  await blocking;
  await until('an answer', async () => (await list()).status === 200);
});

it('refuses events while Kafka is away, keeps notifications, serves the rest, and carries on once it is back', async () => {
  const endpoint = await stack.endpoint();
  await (await stack.start(['dispatcher', '--roles', 'housekeeping'])).ready();
  await services.kafka.kill();
  for (const since of [new Date(1000), null, new Date(2000), null]) {
    await stack.sql('update hookrail.endpoint_health set failing_since = $1', [since]);
  }

  const [answer, report] = await Promise.all([publish(), readiness(stack.api)]);
  expectProblem(answer, 503, 'SERVICE_UNAVAILABLE');
  expect(report).toMatchObject({ details: { database: { status: 'up' }, kafka: { status: 'down' } } });
  expect((await stack.call('GET', '/workspaces')).status).toBe(200);
  expect(await stack.ok('GET', '/overview')).toMatchObject({ lag: null, backlog: { pending: 0 } });

  await until('the relay to fail', () => stack.output().includes('Cannot publish notifications'), 60_000);

  await services.kafka.start();
  await stack.api.ready();
  await until('the lag', async () => (await stack.ok('GET', '/overview')).lag);
  expect((await publish()).status).toBe(202);
  const notifications = await notificationsAbout(stack, endpoint, 2);
  expect(notifications.map(({ data }) => Date.parse(data.failingSince))).toEqual([1000, 2000]);
});
