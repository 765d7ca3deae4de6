import { randomBytes } from 'node:crypto';
import type { ServerOptions } from 'node:https';
import pg from 'pg';
import { inject } from 'vitest';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { readSettings } from '#runtime/settings.js';
import { migrate } from '../../apps/cli/src/migrate.js';
import { apiClient } from './api-client.js';
import { startServer, type Environment, type Server } from './hookrail-process.js';
import { startReceiver, type Receiver, type Reply } from './receiver.js';
import { until } from './until.js';

export const TYPE = 'payment.paid';

export const unique = (prefix: string) => `${prefix}${randomBytes(5).toString('hex')}`;

export interface StackOptions {
  settings?: Environment;
  dispatchers?: number;
  /** For a test that stops a service, and so has its own. */
  brokers?: string;
  postgresUrl?: string;
}

export interface EndpointOptions {
  reply?: Reply;
  /** A policy definition for a new workspace. Unless it says otherwise, it has no jitter. */
  policy?: object;
  workspace?: string;
  /** The rest goes into the body of `POST /endpoints`. */
  [field: string]: unknown;
}

/** The settings of a new, empty database and a new topic prefix. */
export async function freshSettings({ settings, brokers, postgresUrl }: StackOptions = {}) {
  const name = unique('t');
  const url = new URL(postgresUrl ?? inject('postgresUrl'));
  const admin = new pg.Client(url.href);
  await admin.connect();
  await admin.query(`create database ${name}`).finally(() => admin.end());
  url.pathname = name;
  return {
    DATABASE_URL: url.href,
    KAFKA_BROKERS: brokers ?? inject('brokers'),
    HOOKRAIL_TOPIC_PREFIX: name,
    HOOKRAIL_PARTITIONS: '2',
    HOOKRAIL_OPERATOR_KEY: randomBytes(24).toString('hex'),
    HOOKRAIL_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
    HOOKRAIL_ALLOWED_NETWORKS: '127.0.0.0/8,::1/128',
    ...settings,
  };
}

/** A migrated installation of its own: the API and dispatchers as processes, with `TYPE` in the catalog. */
export async function startStack(options: StackOptions = {}) {
  const env = await freshSettings(options);
  await migrate(readSettings(env));
  const cluster = Cluster.fromSettings(readSettings(env));
  const publisher = new Publisher(cluster);
  const pool = new pg.Pool({ connectionString: env.DATABASE_URL, max: 2 }).on('error', () => {});
  const servers: Server[] = [];
  const receivers: Receiver[] = [];

  async function start(args: string[], settings?: Environment) {
    const server = await startServer(args, { ...env, ...settings });
    servers.push(server);
    return server;
  }

  const [api, ...dispatchers] = await Promise.all([
    start(['api']),
    ...Array.from({ length: options.dispatchers ?? 1 }, () => start(['dispatcher'])),
  ]);
  await Promise.all(servers.map((server) => server.ready()));
  const { call, ok } = apiClient((): string => stack.api.url, env.HOOKRAIL_OPERATOR_KEY);

  const stack = {
    env,
    cluster,
    topics: cluster.topics,
    api,
    dispatchers,
    dispatcher: dispatchers[0]!,
    call,
    ok,
    /** Starts another process of this installation, such as `['dispatcher']`. It may not be ready yet. */
    start,
    /** What every process has logged. */
    output: () => servers.map((server) => server.output()).join(''),
    sql: async (text: string, values?: unknown[]) => (await pool.query(text, values)).rows,

    async receiver(reply?: Reply, host?: string, tls?: ServerOptions) {
      const receiver = await startReceiver(reply, host, tls);
      receivers.push(receiver);
      return receiver;
    },

    async workspace({ policy, ...fields }: { policy?: object; [field: string]: unknown } = {}) {
      const id = unique('w');
      if (policy) await ok('PUT', `/policies/${id}`, { body: { jitter: 0, ...policy } });
      await ok('PUT', `/workspaces/${id}`, { body: { name: id, ...(policy && { policy: id }), ...fields } });
      return id;
    },

    /** An endpoint with a receiver of its own, by default in a new workspace. */
    async endpoint({ reply, policy, workspace: given, ...fields }: EndpointOptions = {}) {
      const workspace = given ?? (await stack.workspace({ policy }));
      const receiver = await stack.receiver(reply);
      const body = { url: receiver.url, eventTypes: ['*'], ...fields };
      const { id, secret } = await ok('POST', '/endpoints', { workspace, body });
      return { id: id as string, secret: secret as string, workspace, receiver };
    },

    /** Puts records on the events topic as they are, in order on one partition. */
    publishRecords: (values: (string | Buffer)[], key = 'key') =>
      publisher.publish(
        values.map((value) => ({ topic: cluster.topics.events, key, value: Buffer.from(value) })),
      ),

    /** Publishes through Kafka and returns the event's id. `data` is JSON text. */
    async publish(
      { workspace }: { workspace: string },
      { data = '{}', ...fields }: Record<string, string> = {},
    ) {
      const head = { id: unique('e'), workspace, type: TYPE, ...fields };
      await stack.publishRecords([`${JSON.stringify(head).slice(0, -1)},"data":${data}}`], workspace);
      return head.id;
    },

    publishMany: (
      to: { workspace: string },
      count: number,
      fields?: Record<string, string>,
    ): Promise<string[]> => Promise.all(Array.from({ length: count }, () => stack.publish(to, fields))),

    /** An event's delivery to an endpoint, with its attempts, once it has the status. */
    async delivery({ id, workspace }: { id: string; workspace: string }, eventId: string, status: string) {
      const path = `/endpoints/${id}/deliveries?${new URLSearchParams({ eventId, status }).toString()}`;
      const row = await until(
        `the delivery of ${eventId} to be ${status}`,
        async () => (await ok('GET', path, { workspace })).data[0],
      );
      return ok('GET', `/deliveries/${row.id}`, { workspace });
    },

    async [Symbol.asyncDispose]() {
      await Promise.all(servers.map((server) => server.kill()));
      for (const receiver of receivers) receiver.close();
      await Promise.all([publisher.close(), pool.end()]);
    },
  };

  await ok('PUT', `/event-types/${TYPE}`, {
    body: { description: 'A payment was paid', example: { amount: 1 } },
  });
  return stack;
}

export type Stack = Awaited<ReturnType<typeof startStack>>;
