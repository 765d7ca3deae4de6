import pg from 'pg';
import { afterAll, expect, inject, it, onTestFinished, vi } from 'vitest';
import { Database } from '#database/database.js';
import { enforceRetention } from '#database/retention/retention.js';
import { keepBodies } from '#database/statements/reopening.js';
import { toMilliseconds } from '#domain/duration.js';
import { tablesHolding } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';

// Every connection starts with these, as it would with a role's or a server's defaults.
const unusualDefaults = {
  default_transaction_isolation: 'serializable',
  datestyle: 'SQL,DMY',
  timezone: 'Pacific/Chatham',
  search_path: 'public,pg_catalog',
  lock_timeout: '1min',
  idle_session_timeout: '1h',
};
const url = new URL(inject('postgresUrl'));
url.searchParams.set(
  'options',
  Object.entries(unusualDefaults)
    .map(([name, value]) => `-c ${name}=${value}`)
    .join(' '),
);
const stack = await sharedStack({ postgresUrl: url.href });
const database = new Database(stack.env.DATABASE_URL);
afterAll(() => database.close());

async function openTransaction() {
  const client = new pg.Client(stack.env.DATABASE_URL);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query('begin isolation level read committed');
  const { rows } = await client.query('select pg_backend_pid() as pid');
  const blocked = 'select from pg_stat_activity where $1 = any(pg_blocking_pids(pid))';
  const untilInTheWay = () =>
    until('a wait for its lock', async () => (await stack.sql(blocked, [rows[0].pid])).length > 0);
  return { client, untilInTheWay };
}

it("works whatever the server's defaults and the process's time zone", async () => {
  const endpoint = await stack.endpoint();
  const { createdAt } = await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
  expect(Math.abs(Date.parse(createdAt) - Date.now())).toBeLessThan(60_000);

  const settings = await database.hot.query('select current_setting(name) from unnest($1::text[]) name', [
    Object.keys(unusualDefaults),
  ]);
  expect(settings.rows.map((row) => row.current_setting)).toEqual([
    'read committed',
    'ISO, DMY',
    'UTC',
    'pg_catalog',
    '0',
    '0',
  ]);

  vi.stubEnv('TZ', 'America/Sao_Paulo');
  onTestFinished(() => void vi.unstubAllEnvs());
  const time = new Date('1900-01-01T00:00:00Z');
  expect((await database.general.query('select $1::timestamptz as time', [time])).rows).toEqual([{ time }]);
});

it('erases a body in a database that publishes all its tables', async () => {
  await stack.sql('create publication everything for all tables');
  const endpoint = await stack.endpoint();
  const id = await stack.publish(endpoint, { data: '"MARKER"' });
  await stack.delivery(endpoint, id, 'SUCCEEDED');

  await stack.ok('DELETE', `/events/${id}/body`, endpoint);
  expect(await tablesHolding(stack, 'MARKER')).toEqual([]);
  const keyless = await stack.sql(
    `select relname from pg_class where relnamespace = 'hookrail'::regnamespace and relkind = 'r'
       and not exists (select from pg_index where indrelid = pg_class.oid and indisprimary)`,
  );
  expect(keyless).toEqual([]);
});

it('lets two transactions change endpoints of the same workspaces in opposite orders', async () => {
  const [first, second] = [await stack.workspace(), await stack.workspace()].sort();
  const ids: string[] = [];
  for (const workspace of [second, first, first, second]) ids.push((await stack.endpoint({ workspace })).id);
  const touch = 'update hookrail.endpoints set version = version where id = any($1)';

  const { client, untilInTheWay } = await openTransaction();
  await client.query(touch, [[ids[2]]]);
  const other = database.general.query(touch, [ids.slice(0, 2)]);
  await untilInTheWay();
  await Promise.all([client.query(touch, [[ids[3]]]).then(() => client.query('commit')), other]);
  expect((await other).rowCount).toBe(2);
});

it('does not shorten a lease by the wait for the lock of an ordered endpoint', async () => {
  const plain = await stack.endpoint();
  const ordered = await stack.endpoint({ workspace: plain.workspace, ordered: true });
  // Once its lane is open, a delivery is leased as it is stored.
  const opener = await stack.publish(plain);
  for (const endpoint of [plain, ordered]) await stack.delivery(endpoint, opener, 'SUCCEEDED');
  plain.receiver.reply = 'never';

  const { client, untilInTheWay } = await openTransaction();
  await client.query('select from hookrail.endpoint_health where endpoint_id = $1 for update', [ordered.id]);
  const id = await stack.publish(plain, { orderingKey: 'a' });
  await untilInTheWay();
  const releasedAt = await database.now();
  await client.query('commit');
  await plain.receiver.waitFor(id);

  const { rows } = await database.general.query(
    'select leased_at from hookrail.open_deliveries where endpoint_id = $1',
    [plain.id],
  );
  expect(rows[0].leased_at.getTime()).toBeGreaterThanOrEqual(Math.floor(releasedAt));
});

it('passes over a body that expires while a resend is keeping it', async () => {
  const retentionMs = toMilliseconds('1d');
  const arrival = { eventSeq: -1, createdAtMs: Math.round(await database.now()) - retentionMs + 30_000 };
  await database.general.query(
    `insert into hookrail.event_bodies (event_seq, created_at, occurred_at, data)
     values (-1, $1, $1, '"KEPT"'), (-2, $1, $1, '"EXPIRED"')`,
    [new Date(arrival.createdAtMs)],
  );
  const { client } = await openTransaction();
  expect((await keepBodies(client, [arrival], retentionMs)).size).toBe(1);

  const aMinuteLater = { HOOKRAIL_BODY_RETENTION: retentionMs - 60_000, HOOKRAIL_LOG_RETENTION: retentionMs };
  await until('a pass', async () => {
    await enforceRetention(database, aMinuteLater, new AbortController().signal);
    return (await tablesHolding(stack, 'EXPIRED')).length === 0;
  });
  await client.query('commit');
  expect(await tablesHolding(stack, 'KEPT')).toEqual(['event_bodies']);
});

it.each([
  ['a workspace', ({ workspace }) => ['PATCH', `/workspaces/${workspace}`]],
  ['an endpoint', ({ id }) => ['PATCH', `/endpoints/${id}`]],
  ['a new endpoint', ({ receiver }) => ['POST', '/endpoints', { url: `${receiver.url}2` }]],
])('makes %s wait for an edit of the policy that it takes into use', async (_, route) => {
  const endpoint = await stack.endpoint();
  const { workspace } = endpoint;
  await stack.ok('PUT', `/policies/${workspace}`, { body: {} });
  const { client, untilInTheWay } = await openTransaction();
  await client.query('update hookrail.policies set updated_at = now() where name = $1', [workspace]);

  const [method, path, fields] = route(endpoint);
  const answer = stack.call(method, path, { workspace, body: { ...fields, policy: workspace } });
  await untilInTheWay();
  await client.query('commit');

  expect((await answer).status).toBeLessThan(300);
});
