// Writes the dump of the present schema version: npx tsx test/formats/write-dump.ts
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NestFactory } from '@nestjs/core';
import { execa } from 'execa';
import { SCHEMA_VERSION } from '#database/schema-version.js';
import { startLocalStack } from '#local-stack/local-stack.js';
import { HookrailOutbox, HookrailOutboxModule, rawJson } from '#producer/index.js';
import { createTopic } from '../support/existing-topics.js';
import { lifecycle } from '../support/lifecycle.js';
import { startMailbox } from '../support/mailbox.js';
import { openServiceDatabase } from '../support/outbox.js';
import { startStack, TYPE, type Stack } from '../support/stack.js';
import { readTopic } from '../support/topics.js';
import { until } from '../support/until.js';
import { DATA, PREFIX, RECEIVER, saveDump, type Dump } from './dump.js';

const workspace = 'acme';
const secret = 'whsec_b25seS1mb3ItdGhlLWR1bXAtdGVzdA==';
const replies = { failed: 500, retrying: 500, ordered: 500, disabled: 410 };
const policy = { waits: ['1h'], jitter: 0, timeout: '10s' };

/** Each endpoint is named for its state, and takes the events whose type has that name. */
async function fill(stack: Stack) {
  const { act, event, patch, untilEndpoint } = lifecycle(stack);
  const receiver = await stack.receiver(({ url }) =>
    url === '/sending' ? 'never' : (replies[url.slice(1)] ?? 200),
  );
  const put = (path: string, body: object) => stack.ok('PUT', path, { body });
  const publish = (name: string, id = name, more = {}) =>
    stack.publish({ workspace }, { id, type: `to.${name}`, data: DATA, ...more });
  async function endpoint(name: string, fields = {}) {
    await put(`/event-types/to.${name}`, { example: { name } });
    const body = { url: new URL(name, receiver.url).href, secret, eventTypes: [`to.${name}`], ...fields };
    return { id: (await stack.ok('POST', '/endpoints', { workspace, body })).id, workspace };
  }

  await put('/policies/soon', { ...policy, waits: ['20s'] });
  await put('/policies/once', { ...policy, waits: [] });
  await put('/policies/gone', { ...policy, disableOnGone: true, alerts: [] });
  await put('/signature-profiles/plain', { header: 'x-signature' });
  const members = [{ email: 'owner@example.com', role: 'OWNER' }];
  await put(`/workspaces/${workspace}`, { name: 'Acme', members, policy: 'soon' });
  const { key } = await stack.ok('POST', `/workspaces/${workspace}/api-keys`, {
    body: { scopes: ['webhooks:manage'] },
  });
  const billing = await createTopic(stack.cluster, `${stack.env.HOOKRAIL_TOPIC_PREFIX}.billing`);
  const options = { headers: { 'x-tenant': 'acme-header' }, signatureProfile: 'plain' };
  const succeeded = await endpoint('succeeded', options);
  const [id, type] = [{ pointer: '/id' }, { constant: 'to.succeeded' }];
  await put('/sources/billing', {
    topic: billing,
    id,
    type,
    workspace: { constant: workspace },
    data: { pointer: '/data' },
  });

  await stack.delivery(succeeded, await publish('succeeded'), 'SUCCEEDED');
  await stack.delivery(await endpoint('failed', { policy: 'once' }), await publish('failed'), 'FAILED');
  const cancelled = await endpoint('cancelled', { status: 'PAUSED' });
  await event(cancelled, await publish('cancelled'));
  await stack.ok('DELETE', `/endpoints/${cancelled.id}`, { workspace });
  await stack.delivery(await endpoint('paused', { status: 'PAUSED' }), await publish('paused'), 'PENDING');
  const disabled = await endpoint('disabled', { policy: 'gone' });
  await publish('disabled');
  await untilEndpoint(disabled, 'DISABLED_FAILING');
  await event(disabled, await publish('disabled', 'missed'));
  await publish('unknown', 'rejected');
  await until('the rejection', async () => (await stack.ok('GET', '/rejected-events')).data.length > 0);
  await stack.delivery(await endpoint('retrying'), await publish('retrying'), 'RETRYING');
  const ordered = await endpoint('ordered', { ordered: true });
  for (const place of [1, 2, 3]) await publish('ordered', `ordered-${place}`, { orderingKey: 'line' });
  await stack.delivery(ordered, 'ordered-1', 'RETRYING');
  await stack.delivery(await endpoint('sending'), await publish('sending'), 'SENDING');
  await receiver.waitFor('sending');

  async function leaveWork() {
    await publish('succeeded', 'unread');
    await execa('kcat', ['-P', '-b', stack.env.KAFKA_BROKERS, '-t', billing], {
      input: `{"id":"unread-in-source","data":${DATA}}\n`,
    });
    await act(succeeded, 'test');
    await patch(succeeded, { description: 'Changed once' });
    await commitToOutbox(stack);
    return (await act(disabled, 'enable', { catchUp: true })).body.job.id;
  }
  return { origin: new URL(receiver.url).origin, workspaceKey: key, billing, leaveWork };
}

async function commitToOutbox({ env }: Stack) {
  const dataSource = await openServiceDatabase(env.DATABASE_URL, 'public');
  const module = HookrailOutboxModule.forRoot({ dataSource, brokers: env.KAFKA_BROKERS, relay: false });
  const app = await NestFactory.createApplicationContext(module, { logger: false });
  const event = { id: 'in-outbox', workspace, type: 'to.succeeded', data: rawJson(DATA) };
  await dataSource.transaction((transaction) => app.get(HookrailOutbox).publish(transaction, event));
  await app.close();
  await dataSource.destroy();
}

async function capture(stack: Stack, binDir: string): Promise<Dump> {
  const { env, topics } = stack;
  // Without housekeeping, alerts and notifications stay in their tables.
  const dispatcher = await stack.start(['dispatcher', '--roles', 'router,sender,ladder']);
  await dispatcher.ready();
  await stack.ok('DELETE', `/event-types/${TYPE}`);
  const { origin, workspaceKey, billing, leaveWork } = await fill(stack);
  await dispatcher.kill();
  const jobId = await leaveWork();

  const general = (text: string) =>
    text.replaceAll(env.HOOKRAIL_TOPIC_PREFIX, PREFIX).replaceAll(origin, RECEIVER);
  const records: Dump['records'] = [];
  for (const topic of [topics.events, topics.deliveries, ...topics.rungByTopic.keys(), billing]) {
    for (const { partition, key, payload } of await readTopic(env.KAFKA_BROKERS, topic)) {
      records.push({ topic: general(topic), partition, key, value: payload! });
    }
  }
  const { stdout } = await execa(join(binDir, 'pg_dump'), ['--no-owner', '--inserts', env.DATABASE_URL]);
  // Comments, blank lines and commands for psql go.
  const sql = general(stdout).replaceAll(/^(--.*|\\.*)?\n/gm, '');
  return { sql, records, held: { encryptionKey: env.HOOKRAIL_ENCRYPTION_KEY, workspaceKey, secret, jobId } };
}

const dir = await mkdtemp(join(tmpdir(), 'hookrail-dump-'));
const services = await startLocalStack({ dir });
try {
  await using mailbox = await startMailbox();
  await using stack = await startStack({
    brokers: services.kafka.brokers,
    postgresUrl: services.postgres.url,
    dispatchers: 0,
    settings: { SMTP_URL: mailbox.url },
  });
  await saveDump(SCHEMA_VERSION, await capture(stack, services.postgres.binDir));
} finally {
  await services.stop();
  await rm(dir, { recursive: true });
}
