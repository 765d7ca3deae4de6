import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/until.js';
import type { Rig } from './rig.js';
import { seedRetries } from './seed.js';
import { PACED } from './throughput.js';
import type { Workload } from './workload.js';

/** Healthy endpoints' latency alone, and then after something has been done to their neighbours. */
async function beside(rig: Rig, disturb: () => Promise<unknown>) {
  const run = { via: 'kafka', audiences: await rig.audiences(100, 1, 'quick'), ...PACED } as const;
  const alone = await rig.measure(run);
  const { p50, p99, megabytes } = await rig.measure({ ...run, prepare: disturb });
  return {
    'alone p50 ms': alone.p50,
    'alone p99 ms': alone.p99,
    'p50 ms': p50,
    'p99 ms': p99,
    'peak MB': megabytes,
  };
}

const hangingEndpoints = (count: number, settings?: Workload['settings']): Workload => ({
  settings,
  rounds: 1,
  async round(rig) {
    const hanging = rig.load(await rig.audiences(count, 1, 'hanging'));
    return beside(rig, () => hanging.flood(Math.max(5000, 20 * count)).then(() => sleep(3000)));
  },
});

/** What one customer's trouble, or one more dispatcher, does for the rest. */
export const isolationWorkloads: Record<string, Workload> = {
  neighbours: hangingEndpoints(20),
  'neighbours-1000': hangingEndpoints(1000),
  'one-partition': hangingEndpoints(20, { HOOKRAIL_PARTITIONS: '1' }),

  flood: {
    rounds: 1,
    async round(rig) {
      const flooded = rig.load(await rig.audiences(1, 1, 'flooded'));
      const routed = () => rig.stack.dispatcher.metric('hookrail_events_total{result="routed"}');
      return beside(rig, async () => {
        const total = (await routed()) + 200_000;
        await flooded.flood(200_000);
        await until('the flood to be routed', async () => (await routed()) >= total, 240_000);
      });
    },
  },

  backlog: {
    rounds: 1,
    async round(rig, events) {
      const { stack, sink } = rig;
      const run = { via: 'kafka', audiences: await rig.audiences(100, 1, 'quick'), events } as const;
      await rig.measure(run);
      const usual = await rig.measure(run);
      const { workspace } = (await rig.audiences(1, 1, 'hanging'))[0]!;
      await seedRetries(stack, workspace, 1_000_000);
      const idle = await rig.idle(10_000);
      const burdened = await rig.measure(run);

      sink.reset();
      await stack.dispatcher.kill();
      const killedAt = performance.now();
      await Promise.all([stack.start(['dispatcher']), rig.load(run.audiences).flood(100)]);
      await sink.arrivals(100);
      return {
        'share of usual rate': burdened.perSecond / usual.perSecond,
        'idle dispatcher %': idle.dispatcher,
        'idle PostgreSQL %': idle.postgres,
        'peak MB': burdened.megabytes,
        'seconds from kill -9 to sending': (sink.lastArrival - killedAt) / 1000,
      };
    },
  },

  'scale-out': {
    settings: { HOOKRAIL_MAX_SOCKETS: '256' },
    rounds: 1,
    async round(rig) {
      const run = { via: 'kafka', audiences: await rig.audiences(120, 1, 'slow'), events: 12_000 } as const;
      const one = await rig.measure(run);
      await (await rig.stack.start(['dispatcher'])).ready();
      const two = await rig.measure(run);
      return {
        'one, per second': one.perSecond,
        'two, per second': two.perSecond,
        ratio: two.perSecond / one.perSecond,
      };
    },
  },
};
