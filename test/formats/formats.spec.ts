import { NestFactory } from '@nestjs/core';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { migrations } from '#database/data-source.js';
import { SCHEMA_VERSION } from '#database/schema-version.js';
import { Cluster } from '#kafka/cluster.js';
import { ensureTopics } from '#kafka/ensure-topics.js';
import { Publisher } from '#kafka/publisher.js';
import { HookrailOutboxModule } from '#producer/index.js';
import { readSettings } from '#runtime/settings.js';
import { migrate } from '../../apps/cli/src/migrate.js';
import { runCli } from '../support/cli.js';
import { createTopic } from '../support/existing-topics.js';
import { endOf } from '../support/lifecycle.js';
import { startMailbox } from '../support/mailbox.js';
import { openServiceDatabase } from '../support/outbox.js';
import { startReceiver } from '../support/receiver.js';
import { freshSettings, startStack, TYPE } from '../support/stack.js';
import { readTopic } from '../support/topics.js';
import { until } from '../support/until.js';
import { dataOf, verify } from '../support/verify.js';
import { DATA, loadDump, PREFIX, RECEIVER } from './dump.js';

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

/** Puts a dump into a new database and new topics, and answers with the settings that lead there. */
async function restore(version: number, receiverUrl: string) {
  const { sql, records, held } = await loadDump(version);
  const env = await freshSettings({
    settings: {
      HOOKRAIL_ENCRYPTION_KEY: held.encryptionKey,
      HOOKRAIL_BODY_RETENTION: '3650d',
      HOOKRAIL_LOG_RETENTION: '3650d',
    },
  });
  const local = (text: string) =>
    text.replaceAll(PREFIX, env.HOOKRAIL_TOPIC_PREFIX).replaceAll(RECEIVER, new URL(receiverUrl).origin);
  await query(env.DATABASE_URL, local(sql));
  // Alerts are dropped after three days, and the dump only gets older.
  await query(env.DATABASE_URL, 'update hookrail.alerts set due_at = now()');

  const cluster = Cluster.fromSettings(readSettings(env));
  await ensureTopics(cluster, readSettings(env));
  await createTopic(cluster, local(`${PREFIX}.billing`));
  const publisher = new Publisher(cluster);
  await publisher.publish(
    records.map((record) => ({ ...record, topic: local(record.topic), value: Buffer.from(record.value) })),
  );
  await publisher.close();
  return { env, held };
}

async function relayOutbox({ DATABASE_URL, KAFKA_BROKERS: brokers, HOOKRAIL_TOPIC_PREFIX: topicPrefix }) {
  const dataSource = await openServiceDatabase(DATABASE_URL, 'public');
  onTestFinished(() => dataSource.destroy());
  const module = HookrailOutboxModule.forRoot({ dataSource, brokers, topicPrefix });
  const app = await NestFactory.createApplicationContext(module, { logger: false });
  onTestFinished(() => app.close());
}

/** Columns, indexes, triggers and functions, without the partitions that come and go with time. */
const SHAPE = `
  with tables as (select oid, relname from pg_class
                  where relnamespace = 'hookrail'::regnamespace and relkind in ('r', 'p') and not relispartition)
  select concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull) as part
    from tables join pg_attribute on attrelid = oid where attnum > 0 and not attisdropped
  union all select concat_ws(' ', relname, pg_get_indexdef(indexrelid)) from tables join pg_index on indrelid = oid
  union all select pg_get_triggerdef(t.oid) from tables join pg_trigger t on tgrelid = tables.oid where not tgisinternal
  union all select proname || regexp_replace(prosrc, '--[^\\n]*|\\s', '', 'g') from pg_proc where pronamespace = 'hookrail'::regnamespace
  order by 1`;

const versions = Array.from({ length: SCHEMA_VERSION }, (_, index) => index + 1);

describe.each(versions)('what version %i stored', (version) => {
  it('opens whole, and its work is finished', async () => {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.close());
    await using mailbox = await startMailbox();
    const { env, held } = await restore(version, receiver.url);
    await using stack = await startStack({ settings: { ...env, SMTP_URL: mailbox.url } });
    const asCustomer = (method: string, path: string, body?: object) =>
      stack.ok(method, path, { key: held.workspaceKey, body });

    await relayOutbox(env);
    const paused = (await asCustomer('GET', '/endpoints')).data.find(({ status }) => status === 'PAUSED');
    await asCustomer('PATCH', `/endpoints/${paused.id}`, { status: 'ACTIVE' });
    const ends = {
      succeeded: 'SUCCEEDED 1',
      failed: 'FAILED 1',
      cancelled: 'CANCELLED 0',
      paused: 'SUCCEEDED 1',
      disabled: 'SUCCEEDED 2',
      missed: 'SUCCEEDED 1',
      retrying: 'SUCCEEDED 2',
      'ordered-1': 'SUCCEEDED 2',
      'ordered-2': 'SUCCEEDED 1',
      'ordered-3': 'SUCCEEDED 1',
      sending: 'SUCCEEDED 2',
      unread: 'SUCCEEDED 1',
      'unread-in-source': 'SUCCEEDED 1',
      'in-outbox': 'SUCCEEDED 1',
      test: 'SUCCEEDED 1',
    };
    const log = async () =>
      Object.fromEntries(
        (await asCustomer('GET', '/deliveries')).data.map(({ eventId, isTest, status, attemptCount }) => [
          isTest ? 'test' : eventId,
          `${status} ${attemptCount}`,
        ]),
      );
    await expect.poll(log, { timeout: 60_000 }).toEqual(ends);

    const requests = receiver.requests.filter((request) => !verify(held.secret, request).test);
    const sent = requests.map(({ eventId }) => eventId);
    const finishedBefore = ['succeeded', 'failed', 'cancelled', 'test'];
    expect(sent.toSorted()).toEqual(
      Object.keys(ends)
        .filter((id) => !finishedBefore.includes(id))
        .sort(),
    );
    expect(sent.filter((id) => id.startsWith('ordered'))).toEqual(['ordered-1', 'ordered-2', 'ordered-3']);
    expect(new Set(requests.map(dataOf))).toEqual(new Set([DATA]));
    expect((await receiver.waitFor('unread')).headers).toMatchObject({
      'x-tenant': 'acme-header',
      'x-signature': expect.stringMatching(/^[\da-f]{64}$/),
    });

    const [failed] = (await asCustomer('GET', '/deliveries?status=FAILED')).data;
    expect(await asCustomer('GET', `/deliveries/${failed.id}`)).toMatchObject({
      requestBody: expect.stringContaining(DATA),
      attempts: [{ responseStatus: 500 }],
    });
    expect(await endOf(stack, { workspace: 'acme' }, { id: held.jobId })).toMatchObject({
      counts: { recovered: 1, replayed: 1 },
    });
    expect((await stack.ok('GET', '/rejected-events')).data).toContainEqual(
      expect.objectContaining({ eventId: 'rejected', reason: 'UNKNOWN_TYPE' }),
    );
    await mailbox.waitForCount(1);
    const exhausted = await until('the stored notification', async () =>
      (await readTopic(env.KAFKA_BROKERS, stack.topics.notifications)).find(({ payload }) =>
        payload!.includes('delivery.exhausted'),
      ),
    );
    expect(exhausted.headers).toEqual(['hookrail-version', '1']);

    // This fails if a released migration was edited.
    const fresh = await freshSettings();
    await migrate(readSettings(fresh));
    expect(await stack.sql(SHAPE)).toEqual(await query(fresh.DATABASE_URL, SHAPE));
  });
});

it('has a schema version for each migration', () => {
  expect(migrations).toHaveLength(SCHEMA_VERSION);
});

it('rejects a record of a later version, and refuses a newer schema', async () => {
  await using stack = await startStack();
  const endpoint = await stack.endpoint();
  const publisher = new Publisher(stack.cluster);
  onTestFinished(() => publisher.close());
  await publisher.publish(
    ['2', '1'].map((version) => ({
      topic: stack.topics.events,
      key: 'key',
      value: Buffer.from(
        JSON.stringify({ id: `v${version}`, workspace: endpoint.workspace, type: TYPE, data: 1 }),
      ),
      headers: { 'hookrail-version': version },
    })),
  );
  await stack.delivery(endpoint, 'v1', 'SUCCEEDED');
  expect((await stack.ok('GET', '/rejected-events')).data).toMatchObject([
    { eventId: 'v2', message: expect.stringContaining('a later Hookrail') },
  ]);

  await stack.sql(`insert into hookrail.schema_versions (timestamp, name) values (4102444800000, 'Later')`);

  const refusal = `schema version ${SCHEMA_VERSION + 1}, and this release of Hookrail knows versions up to`;
  for (const { url } of [stack.api, stack.dispatcher]) {
    const answer = await fetch(`${url}/readyz`);
    expect([answer.status, await answer.text()]).toEqual([503, expect.stringContaining(refusal)]);
  }
  const input = JSON.stringify({ workspace: 'acme', type: TYPE, data: 1 });
  for (const command of ['api', 'dispatcher', 'migrate', 'doctor', 'rekey', 'import', 'publish']) {
    const { exitCode, all } = await runCli([command], { ...stack.env, PORT: '0' }, input);
    expect({ command, exitCode, all }).toEqual({
      command,
      exitCode: 1,
      all: expect.stringContaining(refusal),
    });
  }
});
