import { until } from '../test/support/until.js';
import { tinyPayments } from './bodies.js';
import type { Rig } from './rig.js';
import { resetPeakMemory } from './usage.js';
import { median, type Workload } from './workload.js';

const LAPS = 20;
const MOST_AHEAD = 30_000;

/** The table of open work turns over all the time, so it is the one that could bloat. */
async function openMegabytes({ stack }: Rig): Promise<number> {
  const [{ bytes }] = await stack.sql(`select pg_total_relation_size('hookrail.open_deliveries') as bytes`);
  return Number(bytes) / 2 ** 20;
}

/** At full speed for 20 minutes, or a millisecond a lap for each of the usual deliveries. Small bodies spare the disk. */
export const soak: Workload = {
  rounds: 1,
  async round(rig, lapMs) {
    const { sink, stack } = rig;
    const load = rig.load(await rig.audiences(100, 1, 'quick'), { bodies: tinyPayments() });
    const laps: { perSecond: number; megabytes: number; open: number }[] = [];
    let published = 0;
    while (laps.length < LAPS) {
      const [start, before] = [performance.now(), sink.total];
      resetPeakMemory(stack.dispatcher.pid);
      while (performance.now() - start < lapMs) {
        await until('the backlog to shrink', () => published - sink.total < MOST_AHEAD);
        await load.flood(5000);
        published += 5000;
        sink.reset();
      }
      const perSecond = ((sink.total - before) * 1000) / (performance.now() - start);
      laps.push({ perSecond, megabytes: rig.peakMegabytes(), open: await openMegabytes(rig) });
      console.error('soak', laps.length, JSON.stringify(laps.at(-1)));
    }
    await until(
      'the last outcomes',
      async () => !(await stack.sql('select from hookrail.open_deliveries limit 1'))[0],
    );
    const [{ logged }] = await stack.sql('select count(*)::int as logged from hookrail.finished_deliveries');
    if (logged !== published) throw new Error(`${published} were published, and ${logged} are in the log`);

    const [first, last] = [laps.slice(0, LAPS / 4), laps.slice(-LAPS / 4)];
    const rate = (some: typeof laps) => median(some.map(({ perSecond }) => perSecond));
    const most = (some: typeof laps, figure: 'megabytes' | 'open') =>
      Math.max(...some.map((lap) => lap[figure]));
    return {
      'per second': rate(laps),
      ratio: rate(last) / rate(first),
      'peak MB': most(laps, 'megabytes'),
      deliveries: published,
      'peak MB, first quarter': most(first, 'megabytes'),
      'peak MB, last quarter': most(last, 'megabytes'),
      'open table MB, first quarter': most(first, 'open'),
      'open table MB, last quarter': most(last, 'open'),
    };
  },
};
