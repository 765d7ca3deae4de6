import type { Measurement, Rig, Run } from './rig.js';
import type { Workload } from './workload.js';

const cpuOf = ({ dispatcher, api, postgres, kafka }: Measurement) => dispatcher + api + postgres + kafka;

export const costFigures = (measured: Measurement) => ({
  'per second': measured.perSecond,
  'CPU µs': cpuOf(measured),
  'peak MB': measured.megabytes,
  'dispatcher µs': measured.dispatcher,
  'API µs': measured.api,
  'PostgreSQL µs': measured.postgres,
  'Kafka µs': measured.kafka,
});

export const comparedWith = (spread: Measurement, measured: Measurement) => ({
  ...costFigures(measured),
  ratio: measured.perSecond / spread.perSecond,
  'CPU over spread': cpuOf(measured) / cpuOf(spread),
});

export async function spreadRun(rig: Rig, events: number): Promise<Run> {
  return { via: 'kafka', audiences: await rig.audiences(100, 1, 'quick'), events };
}

type Change = (rig: Rig, spread: Run) => Partial<Run> | Promise<Partial<Run>>;

/** A workload that is `spread` with something changed, measured right after `spread` itself. */
export const besideSpread = (change: Change, more?: (measured: Measurement) => object): Workload => ({
  async round(rig, events) {
    const spread = await spreadRun(rig, events);
    const baseline = await rig.measure(spread);
    const measured = await rig.measure({ ...spread, ...(await change(rig, spread)) });
    return { ...comparedWith(baseline, measured), ...more?.(measured) };
  },
});
