import { setTimeout as sleep } from 'node:timers/promises';
import { untilAllFinished } from '../test/support/lifecycle.js';
import { until } from '../test/support/until.js';
import type { Rig, Run } from './rig.js';
import type { Workload } from './workload.js';

/** The rate of endpoints that have some options, beside that of the same load on plain ones. */
const withOptions = (options: object, workspaces: number, load?: Partial<Run>): Workload => ({
  async round(rig, events) {
    const rateWith = async (fields: object) => {
      const audiences = await rig.audiences(workspaces, 1, 'quick', fields);
      return rig.measure({ via: 'kafka', audiences, events, ...load });
    };
    const [plain, { perSecond, megabytes }] = [await rateWith({}), await rateWith(options)];
    return {
      'per second': perSecond,
      without: plain.perSecond,
      ratio: perSecond / plain.perSecond,
      'peak MB': megabytes,
    };
  },
});

async function endpointOf({ stack }: Rig, workspace: string) {
  return { workspace, id: (await stack.ok('GET', '/endpoints', { workspace })).data[0].id as string };
}

export const flowWorkloads: Record<string, Workload> = {
  ordered: withOptions({ ordered: true }, 10, { keys: 1000 }),
  filtered: withOptions({ filter: { 'total.currency': 'EUR', 'total.cents': { $gte: 0 } } }, 100),

  'rate-limit': {
    async round(rig) {
      const audiences = await rig.audiences(1, 1, 'quick', { rateLimit: 50 });
      const { perSecond } = await rig.measure({ via: 'kafka', audiences, events: 500 });
      const { arrivedAt } = rig.sink;
      const inSecondFrom = (from: number) => arrivedAt.filter((at) => at >= from && at < from + 1000).length;
      return {
        'share of the limit used': perSecond / 50,
        'most in one second': Math.max(...arrivedAt.map(inSecondFrom)),
      };
    },
  },

  // Live events go to the very endpoint that is being recovered.
  recover: {
    rounds: 1,
    async round(rig, deliveries) {
      const { stack, sink } = rig;
      const events = Math.round((deliveries * 5) / 3);
      const audiences = await rig.audiences(1, 1, 'quick');
      const endpoint = await endpointOf(rig, audiences[0]!.workspace);
      const live = await rig.measure({ via: 'kafka', audiences, events });
      await stack.sql(`update hookrail.finished_deliveries set status = 'FAILED'`);
      const [{ count }] = await stack.sql('select count(*)::int from hookrail.finished_deliveries');
      await stack.sql('vacuum analyze');
      await sleep(1000);

      sink.reset();
      const startedAt = performance.now();
      const job = await stack.ok('POST', `/endpoints/${endpoint.id}/recover`, endpoint);
      const hasEnded = async () => (await stack.ok('GET', `/jobs/${job.id}`, endpoint)).status !== 'RUNNING';
      await until('the first recovery', () => sink.latencies.length > 0);
      const load = rig.load(audiences);
      do await load.pace(50, 100);
      while (!(await hasEnded()));
      await untilAllFinished(stack, endpoint);

      const perSecond = (count * 1000) / (sink.lastArrival - startedAt);
      const ofLive = sink.latencies
        .filter((ms, at) => sink.arrivedAt[at]! - ms > startedAt)
        .sort((a, b) => a - b);
      return {
        recovered: count,
        'per second': perSecond,
        'share of live rate': perSecond / live.perSecond,
        'live p99 ms': ofLive[Math.floor(0.99 * (ofLive.length - 1))]!,
        'peak MB, live': live.megabytes,
        'peak MB since': rig.peakMegabytes(),
      };
    },
  },
};
