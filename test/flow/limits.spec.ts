import { describe, expect, it } from 'vitest';
import { expectProblem } from '../api/expectations.js';
import { lifecycle, untilAllFinished } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';

const stack = await sharedStack({ dispatchers: 2 });
const { patch, read } = lifecycle(stack);

describe.concurrent('limits', () => {
  it('keeps to a rate in every second, and spends no attempt on waiting', async () => {
    const endpoint = await stack.endpoint({ rateLimit: 50 });
    await stack.publishMany(endpoint, 200);
    await endpoint.receiver.waitForCount(200);
    await untilAllFinished(stack, endpoint);

    // By the log, since a stall of the receiver's own process would bunch its times.
    const log = await stack.ok('GET', `/endpoints/${endpoint.id}/deliveries?limit=250`, endpoint);
    const times = log.data.map(({ lastAttemptAt }) => Date.parse(lastAttemptAt));
    const busiest = Math.max(
      ...times.map((from) => times.filter((at) => at >= from && at < from + 1000).length),
    );
    expect(busiest).toBeLessThanOrEqual(55);
    expect(log.data.map(({ attemptCount }) => attemptCount)).toEqual(Array(200).fill(1));
  });

  it('takes up a new rate with a backlog waiting', async () => {
    const endpoint = await stack.endpoint({ rateLimit: 1 });
    await stack.publishMany(endpoint, 1500);
    await endpoint.receiver.waitForCount(2);
    await patch(endpoint, { rateLimit: null });
    expect(new Set((await endpoint.receiver.waitForCount(1500)).map(({ id }) => id)).size).toBe(1500);
  });

  it('opens no more than maxInFlight, and more once that is raised', async () => {
    let [open, most] = [0, 0];
    const endpoint = await stack.endpoint({
      maxInFlight: 3,
      async reply() {
        most = Math.max(most, ++open);
        await new Promise((resolve) => setTimeout(resolve, 10));
        open--;
        return 200;
      },
    });
    await stack.publishMany(endpoint, 90);
    await endpoint.receiver.waitForCount(90);
    expect(most).toBeLessThanOrEqual(3);

    await untilAllFinished(stack, endpoint);
    endpoint.receiver.reply = 'never';
    await stack.publishMany(endpoint, 6);
    await endpoint.receiver.waitForCount(93);
    await patch(endpoint, { maxInFlight: 6 });
    await endpoint.receiver.waitForCount(96);
    expect(
      (await stack.ok('GET', `/endpoints/${endpoint.id}/deliveries?status=retrying`, endpoint)).data,
    ).toEqual([]);
  });

  it('refuses a bad limit by its name, and keeps what was stored', async () => {
    const endpoint = await stack.endpoint({ rateLimit: 5 });
    for (const [field, value] of [
      ['rateLimit', 0],
      ['rateLimit', 1.5],
      ['maxInFlight', 0],
      ['ordered', 'yes'],
    ]) {
      expectProblem(await patch(endpoint, { [field]: value }), 400, 'VALIDATION_FAILED', field);
    }
    await patch(endpoint, { description: 'Other' });
    expect(await read(endpoint)).toMatchObject({ rateLimit: 5, maxInFlight: 64, ordered: false });
  });
});
