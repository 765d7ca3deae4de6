import { describe, expect, it } from 'vitest';
import { hold } from '../api/held-locks.js';
import { letTimePass } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { startStack } from '../support/stack.js';
import { readTopic } from '../support/topics.js';
import { until } from '../support/until.js';

const stack = await sharedStack();
const RESCUES = 'hookrail_sweep_rescues_total';
const failFirst = (attempts) => (request) => (request.attempt <= attempts ? 500 : 200);

async function timesOnRung({ env }, rung, deliveryId) {
  const records = await readTopic(env.KAFKA_BROKERS, `${env.HOOKRAIL_TOPIC_PREFIX}.delay.${rung}`);
  return records.filter(({ payload }) => payload!.includes(deliveryId)).length;
}

it('spends each wait on the delay topics, and is neither early nor a second late', async () => {
  const waits = [300, 1000, 7400];
  const endpoint = await stack.endpoint({
    reply: failFirst(3),
    policy: { waits: waits.map((ms) => `${ms}ms`) },
  });
  const { id, attempts } = await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');

  const { requests } = endpoint.receiver;
  expect(requests.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4]);
  expect(attempts.map(({ responseStatus }) => responseStatus)).toEqual([500, 500, 500, 200]);
  for (const [index, wait] of waits.entries()) {
    const lateness = requests[index + 1].at - requests[index].at - wait;
    expect(lateness).toBeGreaterThanOrEqual(0);
    expect(lateness).toBeLessThan(1000);
  }
  expect(await timesOnRung(stack, '5s', id)).toBe(1);
  expect(await timesOnRung(stack, '1s', id)).toBeGreaterThanOrEqual(2);
  expect(await stack.dispatcher.metric(RESCUES)).toBe(0);
});

describe.concurrent('retries', () => {
  it('wait on the longest rung that fits, and say when they are due', async () => {
    const endpoint = await stack.endpoint({ reply: 500, policy: { waits: ['4h'] } });
    const delivery = await stack.delivery(endpoint, await stack.publish(endpoint), 'RETRYING');

    const waitMs = Date.parse(delivery.nextAttemptAt) - endpoint.receiver.requests[0].at;
    expect(waitMs / 3_600_000).toBeCloseTo(4, 2);
    await until('the pointer on the 3h rung', () => timesOnRung(stack, '3h', delivery.id));
  });

  it('run from the end of the failed attempt', async () => {
    const endpoint = await stack.endpoint({ reply: 'never', policy: { timeout: '700ms', waits: ['500ms'] } });
    const { attempts } = await stack.delivery(endpoint, await stack.publish(endpoint), 'FAILED');

    const [first, second] = attempts;
    expect(
      Date.parse(second.startedAt) - Date.parse(first.startedAt) - first.durationMs,
    ).toBeGreaterThanOrEqual(500);
  });

  it('repeat the last wait until the window ends', async () => {
    const endpoint = await stack.endpoint({
      reply: 500,
      policy: { waits: ['100ms', '400ms'], window: '3s' },
    });
    const { attemptCount } = await stack.delivery(endpoint, await stack.publish(endpoint), 'FAILED');

    expect(attemptCount).toBeGreaterThan(3);
    expect(attemptCount).toBeLessThanOrEqual(9);
  });

  it('wait longer when Retry-After asks for it', async () => {
    const reply = ({ attempt, response }) =>
      attempt > 1 ? 200 : response.writeHead(429, { 'retry-after': '2' }).end();
    const endpoint = await stack.endpoint({ reply, policy: { waits: ['50ms'] } });
    await stack.publish(endpoint);

    const [first, second] = await endpoint.receiver.waitForCount(2);
    expect(second.at - first.at).toBeGreaterThanOrEqual(2000);
  });

  it("are each endpoint's own", async () => {
    const workspace = await stack.workspace({ policy: { waits: ['100ms', '100ms'] } });
    const endpoints = await Promise.all(
      [0, 1, 2].map((fails) => stack.endpoint({ workspace, reply: failFirst(fails) })),
    );
    const eventId = await stack.publish({ workspace });

    await Promise.all(endpoints.map((endpoint) => stack.delivery(endpoint, eventId, 'SUCCEEDED')));
    expect(endpoints.map(({ receiver }) => receiver.requests.length)).toEqual([1, 2, 3]);
  });

  it('of 1,000 failures spread over the whole jitter', async () => {
    const endpoint = await stack.endpoint({ reply: failFirst(1), policy: { waits: ['10s'], jitter: 0.2 } });
    await stack.publishMany(endpoint, 1000);
    const requests = await endpoint.receiver.waitForCount(2000);

    const firstAt = new Map(requests.filter(({ attempt }) => attempt === 1).map(({ id, at }) => [id, at]));
    const waits = requests.filter(({ attempt }) => attempt === 2).map(({ id, at }) => at - firstAt.get(id)!);
    expect(Math.min(...waits)).toBeGreaterThanOrEqual(8000);
    for (const from of [8000, 9000, 10_000, 11_000]) {
      expect(waits.filter((wait) => wait >= from && wait < from + 1000).length).toBeGreaterThan(100);
    }
    expect(await stack.dispatcher.metric(RESCUES)).toBe(0);
  });

  it('fire by the ladder while a second dispatcher joins and leaves', async () => {
    await using own = await startStack();
    const endpoint = await own.endpoint({ reply: failFirst(2), policy: { waits: ['6s', '6s'] } });
    const eventId = await own.publish(endpoint);
    const { id } = await endpoint.receiver.waitFor(eventId);
    await until('the pointer on its rung', () => timesOnRung(own, '5s', id));

    const second = await own.start(['dispatcher']);
    await second.ready();
    await endpoint.receiver.waitFor(eventId, 2);
    expect(await second.metric(RESCUES)).toBe(0);
    expect(await second.stop()).toBe(0);
    await own.delivery(endpoint, eventId, 'SUCCEEDED');

    expect(endpoint.receiver.requests).toHaveLength(3);
    expect(await own.dispatcher.metric(RESCUES)).toBe(0);
  });

  it('are rescued by the sweep, and counted, when no ladder runs, also after a slow first sweep', async () => {
    await using own = await startStack({ dispatchers: 0 });
    const held = await hold(own, 'lock table hookrail.open_deliveries', []);
    const dispatcher = await own.start(['dispatcher', '--roles', 'router,sender']);
    await held.waitForRequest();
    await letTimePass(250);
    await held.release();
    const endpoint = await own.endpoint({ reply: failFirst(1), policy: { waits: ['5s'] } });
    await own.delivery(endpoint, await own.publish(endpoint), 'SUCCEEDED');

    expect(await dispatcher.metric(RESCUES)).toBe(1);
  });
});
