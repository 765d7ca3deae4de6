import { randomBytes } from 'node:crypto';
import { DataSource } from 'typeorm';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { Publisher } from '#kafka/publisher.js';
import { CreateHookrailOutbox, HookrailOutbox, HookrailProducer } from '#producer/index.js';
import { hookrail, type Environment } from './support/hookrail-process.js';
import { logLine } from './support/log-lines.js';
import { startCollector } from './support/otlp-collector.js';
import { sharedStack } from './support/shared-stack.js';
import { TYPE, unique } from './support/stack.js';

const [stack, collector] = await Promise.all([sharedStack({ dispatchers: 0 }), startCollector()]);
const publisher = new Publisher(stack.cluster);
afterAll(() => (collector.receiver.close(), publisher.close()));

const PARENT = '00f067aa0ba902b7';
const data = { card: 'private-card' };

function newTrace(flags = '01') {
  const traceId = randomBytes(16).toString('hex');
  return { traceId, traceparent: `00-${traceId}-${PARENT}-${flags}` };
}

async function publish({ workspace }: { workspace: string }, traceparent: string, type = TYPE) {
  const id = unique('e');
  const value = Buffer.from(JSON.stringify({ id, workspace, type, data }));
  await publisher.publish([{ topic: stack.topics.events, key: workspace, value, headers: { traceparent } }]);
  return id;
}

/** The only dispatcher, until the end of the test. */
async function startDispatcher(settings: Environment) {
  const dispatcher = await stack.start(['dispatcher'], settings);
  onTestFinished(() => dispatcher.stop().then(() => {}));
  await dispatcher.ready();
  return dispatcher;
}

describe('with a collector', () => {
  const settings = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: '50' };

  it('continues traces from Kafka, the API, the producer and the outbox, through retries', async () => {
    const dispatcher = await startDispatcher({
      ...settings,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      HOOKRAIL_LOG_LEVEL: 'debug',
    });
    const endpoint = await stack.endpoint({
      policy: { waits: ['100ms'] },
      reply: ({ attempt }) => (attempt === 1 ? 500 : 200),
    });
    const event = { workspace: endpoint.workspace, type: TYPE, data };
    const options = { brokers: stack.env.KAFKA_BROKERS, topicPrefix: stack.env.HOOKRAIL_TOPIC_PREFIX };
    const producer = new HookrailProducer(options);
    const dataSource = new DataSource({
      type: 'postgres',
      url: stack.env.DATABASE_URL,
      migrations: [CreateHookrailOutbox],
    });
    await (await dataSource.initialize()).runMigrations();
    const outbox = new HookrailOutbox({ ...options, dataSource });
    outbox.onApplicationBootstrap();
    onTestFinished(async () => {
      await Promise.all([producer.onApplicationShutdown(), outbox.beforeApplicationShutdown()]);
      await dataSource.destroy();
    });
    const ways: ((traceparent: string) => Promise<string>)[] = [
      (traceparent) => publish(endpoint, traceparent),
      async (traceparent) =>
        (await stack.ok('POST', '/events', { body: event, headers: { traceparent } })).id,
      (traceparent) => producer.publish({ ...event, traceparent }),
      (traceparent) =>
        dataSource.transaction((manager) => outbox.publish(manager, { ...event, traceparent })),
    ];

    const unsampled = newTrace('00');
    const quiet = await publish(endpoint, unsampled.traceparent);
    const { headers } = await endpoint.receiver.waitFor(quiet, 2);
    expect(headers.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));

    for (const way of ways) {
      const { traceId, traceparent } = newTrace();
      const id = await way(traceparent);
      const [route, ...attempts] = await collector.waitForSpans(id, 3);
      expect(route).toMatchObject({
        name: 'route',
        traceId,
        parentSpanId: PARENT,
        'service.name': 'hookrail',
      });
      const child = {
        name: 'deliver',
        traceId,
        parentSpanId: route.spanId,
        'hookrail.endpoint.id': endpoint.id,
      };
      expect(attempts).toMatchObject([
        { ...child, 'http.response.status_code': 500, status: { code: 2 } },
        { ...child, 'http.response.status_code': 200, status: { code: 0 } },
      ]);
      for (const [at, { spanId }] of attempts.entries()) {
        const request = await endpoint.receiver.waitFor(id, at + 1);
        expect(request.headers.traceparent).toBe(`00-${traceId}-${spanId}-01`);
      }
      await logLine(dispatcher, { eventId: id, level: 'debug', msg: 'An attempt succeeded' });
    }
    expect(collector.spansOf(quiet)).toEqual([]);

    const [root, ...attempts] = await collector.waitForSpans(await publish(endpoint, 'malformed'), 3);
    expect(root.parentSpanId).toBeUndefined();
    expect(attempts).toMatchObject([{ traceId: root.traceId }, { traceId: root.traceId }]);

    const rejected = await publish(endpoint, newTrace().traceparent, 'not.known');
    expect(await collector.waitForSpans(rejected, 1)).toMatchObject([{ 'error.type': 'UNKNOWN_TYPE' }]);
    const exported = collector.receiver.requests.map(({ body }) => body).join();
    for (const secret of ['private-', '/hook', endpoint.secret])
      expect(exported + dispatcher.output()).not.toContain(secret);
  });

  it('sends protobuf by default, and delivers although the collector refuses it', async () => {
    collector.receiver.reply = 400;
    const dispatcher = await startDispatcher(settings);
    const endpoint = await stack.endpoint();
    const { traceId, traceparent } = newTrace();
    await stack.delivery(endpoint, await publish(endpoint, traceparent), 'SUCCEEDED');
    await logLine(dispatcher, { msg: 'Traces are being lost' });
    const sent = collector.receiver.requests.find(({ body }) => body.includes(Buffer.from(traceId, 'hex')));
    expect(sent?.headers['content-type']).toBe('application/x-protobuf');
    expect(await dispatcher.stop()).toBe(0);
  });

  it.each([
    ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
    ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector:4318'],
  ])('does not start with %s=%s', async (name, value) => {
    const { exitCode, all } = await hookrail(['dispatcher'], {
      ...stack.env,
      ...settings,
      PORT: '0',
      [name]: value,
    });
    expect(exitCode).not.toBe(0);
    expect(all).toContain(`${name} must be`);
  });
});

it('without a collector, loads no SDK, stores nothing and sends no header', async () => {
  const listModules = `
    import { createRequire } from 'node:module';
    process.on('exit', () => console.log(Object.keys(createRequire('/').cache).filter((path) => /telemetry.(?!api)|pino.js/.test(path)).join()));`;
  const dispatcher = await startDispatcher({
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(listModules)}`,
  });
  const endpoint = await stack.endpoint();
  const id = await publish(endpoint, newTrace().traceparent);
  expect((await endpoint.receiver.waitFor(id)).headers).not.toHaveProperty('traceparent');
  expect(
    await stack.sql(
      'select traceparent from hookrail.event_bodies join hookrail.events on seq = event_seq where id = $1',
      [id],
    ),
  ).toEqual([{ traceparent: null }]);
  await dispatcher.stop();
  expect(dispatcher.output()).toContain('pino.js');
  expect(dispatcher.output()).not.toContain('@opentelemetry');
});
