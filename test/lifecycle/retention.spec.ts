import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { Database } from '#database/database.js';
import { createPartition, partitionAt, partitionedTables } from '#database/time-partitions.js';
import { lifecycle, tablesHolding } from '../support/lifecycle.js';
import { startStack } from '../support/stack.js';
import { until } from '../support/until.js';
import { dataOf } from '../support/verify.js';

const DAY_MS = 86_400_000;
const echo =
  (status) =>
  ({ body, response }) =>
    response.writeHead(status).end(body);
const untilNowhere = (stack, text) =>
  until(`${text} to be in no table`, async () => (await tablesHolding(stack, text)).length === 0);

/** Moves all that is stored into the past, into partitions of its own, and returns their names. */
async function ageBy(stack, ms) {
  const database = new Database(stack.env.DATABASE_URL);
  const [{ first, last }] = await stack.sql(
    'select min(created_at) as first, max(created_at) as last from hookrail.events',
  );
  const names = new Set<string>();
  for (const table of partitionedTables) {
    for (const time of [first, last]) {
      const partition = partitionAt(table, time.getTime() - ms);
      await createPartition(database, table, partition);
      names.add(partition.name);
    }
  }
  await database.close();
  for (const table of ['events', 'open_deliveries', ...partitionedTables.map(({ name }) => name)]) {
    await stack.sql(`update hookrail.${table} set created_at = created_at - $1 * interval '1 ms'`, [ms]);
  }
  return [...names];
}

describe.concurrent('retention', () => {
  it('erases bodies and keeps rows, then removes the rows, and spares unfinished work', async () => {
    await using stack = await startStack({
      settings: { HOOKRAIL_BODY_RETENTION: '3s', HOOKRAIL_LOG_RETENTION: '10s' },
    });
    const { patch, resend, event } = lifecycle(stack);
    const done = await stack.endpoint({ reply: echo(200) });
    const paused = await stack.endpoint({ status: 'PAUSED' });
    const waiting = await stack.publish(paused, { data: '"KEPT"' });
    await stack.publish(done, { id: 'refused-one', type: 'no.such', data: '"MARKER"' });
    await stack.publish(done, { id: 'finished-one', data: '"MARKER"' });
    const { id } = await stack.delivery(done, 'finished-one', 'SUCCEEDED');

    await untilNowhere(stack, 'MARKER');
    expect(await stack.ok('GET', `/deliveries/${id}`, done)).toMatchObject({
      requestBody: null,
      attempts: [{ responseStatus: 200, responseBody: null }],
    });
    expect(await event(done, 'finished-one')).toMatchObject({ data: null, bodyExpired: true });
    expect((await resend(done, { id })).body.code).toBe('WEBHOOK_DELIVERY_BODY_EXPIRED');
    expect((await stack.ok('GET', '/rejected-events')).data).toHaveLength(1);

    for (const text of [id, 'finished-one', 'refused-one']) await untilNowhere(stack, text);
    expect(await event(paused, waiting)).toMatchObject({ data: 'KEPT' });
    await patch(paused, { status: 'ACTIVE' });
    expect(dataOf(await paused.receiver.waitFor(waiting))).toBe('"KEPT"');
    await untilNowhere(stack, 'KEPT');
  });

  it('comes back soon to partitions that a reader had locked', async () => {
    await using stack = await startStack();
    const done = await stack.endpoint();
    await stack.delivery(done, await stack.publish(done, { data: '"OLD"' }), 'SUCCEEDED');
    await stack.dispatcher.stop();
    await ageBy(stack, 32 * DAY_MS);

    const reader = new pg.Client(stack.env.DATABASE_URL);
    await reader.connect();
    await reader.query('begin; lock table hookrail.event_bodies in access share mode');
    await stack.start(['dispatcher']);
    // Events are the last to go in a pass.
    await until('a whole pass', async () => (await stack.sql('select from hookrail.events')).length === 0);
    expect(await tablesHolding(stack, 'OLD')).not.toEqual([]);
    await reader.end();
    await untilNowhere(stack, 'OLD');
  });

  it.for([
    ['carries a little unfinished work over', 5, true],
    ['thins out a partition that much unfinished work needs', 1200, false],
  ] as const)('on its real days %s, on two dispatchers under traffic', async ([, unfinished, isDropped]) => {
    await using stack = await startStack();
    const { patch } = lifecycle(stack);
    const done = await stack.endpoint({ reply: echo(200) });
    const stuck = await stack.endpoint({ reply: echo(500), policy: { waits: ['1h'] } });
    await stack.publishMany(done, 6000, { data: '"OLD"' });
    const kept = await stack.publishMany(stuck, unfinished, { data: '"KEPT"' });
    await done.receiver.waitForCount(6000);
    await stuck.receiver.waitForCount(unfinished);
    await stack.dispatcher.stop();
    const partitions = await ageBy(stack, 32 * DAY_MS);

    const live = await stack.endpoint();
    const traffic = await stack.publishMany(live, 2000);
    await Promise.all([stack.start(['dispatcher']), stack.start(['dispatcher'])]);
    await untilNowhere(stack, 'OLD');
    const count = async (table) => (await stack.sql(`select count(*)::int from hookrail.${table}`))[0].count;
    await until('the old rows to go', async () => (await count('events')) === unfinished + traffic.length);
    await until(
      'the traffic to be logged',
      async () => (await count('finished_deliveries')) === traffic.length,
    );

    const left = await stack.sql('select tablename from pg_tables where tablename = any($1)', [partitions]);
    expect(left.length === 0).toBe(isDropped);
    expect(await stack.delivery(stuck, kept[0], 'RETRYING')).toMatchObject({
      requestBody: expect.stringContaining('KEPT'),
      attempts: [{ responseBody: expect.stringContaining('KEPT') }],
    });
    stuck.receiver.reply = 200;
    await patch(stuck, { status: 'PAUSED' });
    await stack.sql('update hookrail.open_deliveries set due_at = now()');
    await patch(stuck, { status: 'ACTIVE' });
    expect(dataOf(await stuck.receiver.waitFor(kept[0], 2))).toBe('"KEPT"');
    expect(live.receiver.requests).toHaveLength(traffic.length);
    expect(stack.output()).not.toContain('"level":"error"');
  });
});
