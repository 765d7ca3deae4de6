import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { createTopic } from './support/existing-topics.js';
import type { Server } from './support/hookrail-process.js';
import { logLine, logLines } from './support/log-lines.js';
import { ensurePromtool } from './support/promtool.js';
import { sharedStack } from './support/shared-stack.js';
import { until } from './support/until.js';

const RULES = 'deploy/monitoring/alerts.yml';
const data = '{"card":"private-card"}';

const [stack, promtool] = await Promise.all([sharedStack(), ensurePromtool()]);
const { api, dispatcher } = stack;

async function scrape({ url }: Server) {
  const headers = { authorization: `Bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}` };
  return (await fetch(`${url}/metrics`, { headers })).text();
}
const reaches = (series: string, value: number, server = dispatcher) =>
  until(`${series} to be ${value}`, async () => (await server.metric(`hookrail_${series}`)) === value);

// One delivery each succeeds, runs out after a retry, waits for a retry and disables its endpoint.
const [healthy, failing, waiting, gone] = await Promise.all([
  stack.endpoint(),
  stack.endpoint({
    policy: { waits: ['1s'] },
    headers: { authorization: 'Bearer private-token' },
    reply: ({ response }) => void response.writeHead(500).end('private-answer'),
  }),
  stack.endpoint({ policy: { waits: ['2h'] }, reply: 500 }),
  stack.endpoint({ policy: { waits: [], disableOnExhaustion: true }, reply: 500 }),
]);
const [, failedEvent] = await Promise.all(
  [healthy, failing, waiting, gone].map((to) => stack.publish(to, { data })),
);
await stack.publish({ workspace: await stack.workspace() });
const rejectedEvent = await stack.publish(healthy, { type: 'not.known', data });
await stack.publishRecords(['private-text']);

describe('metrics', () => {
  it('count what happened', async () => {
    await reaches('attempts_total{outcome="success"}', 1);
    await reaches('attempt_failures_total{code="HTTP_STATUS"}', 4);
    await reaches('deliveries_exhausted_total', 2);
    await reaches('endpoints_disabled_total', 1);
    await reaches('events_total{result="unmatched"}', 1);
    await reaches('events_rejected_total{reason="UNKNOWN_TYPE"}', 1);
    await reaches('attempt_duration_seconds_count', 5);
    await reaches('first_attempt_latency_seconds_bucket{le="300"}', 4);
    await reaches('retry_lateness_seconds_bucket{le="300"}', 1);
    expect(await dispatcher.metric('hookrail_first_attempt_latency_seconds_sum')).toBeGreaterThan(0);
    await reaches('api_requests_total{route="POST /endpoints",status="201"}', 4, api);
  });

  it('show the backlog, the ladder and the mail queue, from either process', async () => {
    const shows = async (server: Server) => {
      await reaches('backlog_deliveries{status="retrying"}', 1, server);
      await reaches('consumer_lag_records{group="router"}', 0, server);
      await until('a retry on a rung', async () =>
        /^hookrail_ladder_waiting.* 1$/m.test(await scrape(server)),
      );
      await until('unsent mail', async () => (await server.metric('hookrail_mail_queue_alerts')) > 0);
    };
    await Promise.all([api, dispatcher].map(shows));
  });

  it('show that sending is paused', async () => {
    await reaches('sending_paused', 0);
    await stack.sql('update hookrail.sending set paused_since = now()');
    await reaches('sending_paused', 1);
  });

  it('pass promtool, and have no label that a caller chose', async () => {
    await stack.call('GET', `/endpoints/${healthy.id}`, { workspace: healthy.workspace });
    await stack.call('GET', `/nowhere/${healthy.id}`);
    for (const server of [api, dispatcher]) {
      const input = await scrape(server);
      await execa(promtool, ['check', 'metrics'], { input });
      for (const chosen of [healthy.id, healthy.workspace, 'not.known']) expect(input).not.toContain(chosen);
    }
  });

  it('are served while Kafka and the database are silent', async () => {
    const silent = createServer((socket) => socket.on('error', () => {}).resume());
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    const nowhere = `127.0.0.1:${(silent.address() as AddressInfo).port}`;
    const alone = await stack.start(['dispatcher'], {
      KAFKA_BROKERS: nowhere,
      DATABASE_URL: `postgres://${nowhere}/x`,
    });
    const text = await scrape(alone);
    await alone.kill();
    silent.close();
    expect(text).toMatch(/^hookrail_kafka_up 0$/m);
    expect(text).toMatch(/^hookrail_database_up 0$/m);
    expect(text).toMatch(/^hookrail_attempts_total/m);
    expect(text).not.toMatch(/^hookrail_(backlog|consumer_lag)/m);
  });
});

describe('the dashboard and the rules', async () => {
  const { panels } = JSON.parse(await readFile('deploy/monitoring/dashboard.json', 'utf8'));
  const queries: string[] = panels.flatMap(({ targets }: any) => targets.map(({ expr }: any) => expr));

  it('pass promtool', async () => {
    await execa(promtool, ['check', 'rules', RULES]);
    await execa(promtool, ['test', 'rules', 'test/alerts.test.yml']);
    const rules = queries.map((query, at) => ({
      record: `q${at}`,
      expr: query.replaceAll('$__rate_interval', '1m'),
    }));
    const input = JSON.stringify({ groups: [{ name: 'dashboard', rules }] });
    // Through cat, since a child's standard input is a socket, which cannot be opened by name.
    await execa('sh', ['-c', 'cat | "$0" check rules /dev/stdin', promtool], { input });
  });

  it('name only metrics that exist, all of which the manual lists', async () => {
    const body = { topic: await createTopic(stack.cluster), format: 'cloudevents', workspace: { key: true } };
    await stack.ok('PUT', '/sources/orders', { body });
    await until(
      "the source's lag",
      async () => /^hookrail_source_lag/m.test(await scrape(dispatcher)),
      60_000,
    );
    const served = await until('a scrape with every metric', async () => {
      const text = `${await scrape(api)}\n${await scrape(dispatcher)}`;
      const probed = ['backlog', 'consumer_lag', 'source_lag'];
      return probed.every((name) => text.includes(`\nhookrail_${name}`)) ? text : '';
    });
    const named = `${queries.join(' ')} ${await readFile(RULES, 'utf8')}`.match(
      /\b(hookrail|process|nodejs)_\w+/g,
    );
    expect(served.match(/^\w+/gm)).toEqual(expect.arrayContaining(named!));
    const manual = await readFile('docs/monitoring.md', 'utf8');
    for (const name of served.match(/(?<=^# TYPE hookrail_)\w+/gm)!) expect(manual).toContain(`\`${name}\``);
  });
});

describe('the log', () => {
  it('names failures, exhaustion, disabling and rejections by their ids', async () => {
    const { id: deliveryId } = await failing.receiver.waitFor(failedEvent!);
    const ids = { deliveryId, eventId: failedEvent, endpointId: failing.id, workspaceId: failing.workspace };
    await logLine(dispatcher, { ...ids, level: 'info', attempt: 1, status: 500, errorCode: 'HTTP_STATUS' });
    await logLine(dispatcher, {
      ...ids,
      level: 'warn',
      attempt: 2,
      msg: 'A delivery has run out of attempts',
    });
    await logLine(dispatcher, { endpointId: gone.id, level: 'warn', msg: 'An endpoint was disabled' });
    await logLine(dispatcher, { eventId: rejectedEvent, level: 'warn', reason: 'UNKNOWN_TYPE' });
    await logLine(dispatcher, { reason: 'INVALID_JSON' });
  });

  it('holds no successes, secrets or bodies', () => {
    expect(logLines(dispatcher).filter(({ endpointId }) => endpointId === healthy.id)).toEqual([]);
    for (const secret of ['private-', failing.secret, failing.receiver.url])
      expect(stack.output()).not.toContain(secret);
  });
});
