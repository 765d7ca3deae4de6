import { readFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { startStack } from '../support/stack.js';
import { until } from '../support/until.js';

const onePartition = { HOOKRAIL_PARTITIONS: '1' };

describe.concurrent('a receiver that hangs', () => {
  it('holds up no other endpoint of its partition, and causes no rebalance or second POST', async () => {
    await using stack = await startStack({ settings: onePartition });
    const stuck = await stack.endpoint({ reply: 'never', policy: { timeout: '10s', waits: [] } });
    const healthy = await stack.endpoint();
    const [oldest] = await stack.publishMany(stuck, 200);
    await stuck.receiver.waitFor(oldest);

    await stack.delivery(healthy, await stack.publish(healthy), 'SUCCEEDED');
    expect((await stack.ok('GET', '/deliveries?status=FAILED', stuck)).data).toEqual([]);

    // The timeout is longer than the group's session.
    await stack.delivery(stuck, oldest, 'FAILED');
    const ids = stuck.receiver.requests.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(stack.dispatcher.output().match(/sender has joined/g)).toHaveLength(1);
  });

  it('keeps its deep backlog on disk, under a small heap, and gets all of it once it is back', async () => {
    await using stack = await startStack({ settings: onePartition, dispatchers: 0 });
    const dispatcher = await stack.start(['dispatcher'], { NODE_OPTIONS: '--max-old-space-size=128' });
    const policy = { timeout: '500ms', waits: ['200ms'], window: '1h' };
    const [large, many] = await Promise.all([0, 1].map(() => stack.endpoint({ reply: 'never', policy })));
    const data = JSON.stringify('x'.repeat(1_000_000));
    await stack.publishMany(many, 10_000);
    for (let count = 0; count < 300; count += 20) await stack.publishMany(large, 20, { data });
    const routed = () => dispatcher.metric('hookrail_events_total{result="routed"}');
    await until('all to be routed', async () => (await routed()) === 10_300, 90_000);

    large.receiver.reply = (request) => ((request.body = Buffer.alloc(0)), 200);
    many.receiver.reply = 200;
    const successes = () => dispatcher.metric('hookrail_attempts_total{outcome="success"}');
    await until('all to be delivered', async () => (await successes()) === 10_300, 90_000);
    if (process.platform === 'linux') {
      const peakKb = /VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${dispatcher.pid}/status`, 'utf8'))![1];
      expect(Number(peakKb)).toBeLessThan(400_000);
    }
  });
});
