import { setTimeout as sleep } from 'node:timers/promises';
import type { Measurement, Rig, Run } from './rig.js';

/** One round of a workload: its figures by name. Each measures its baseline too, as this machine's speed varies. */
export type Workload = (rig: Rig, deliveries: number) => Promise<Record<string, number>>;

const PACED = { events: 1500, perSecond: 100 };

export function rateFigures(hookrail: Measurement, baseline: Measurement) {
  return {
    'per second': hookrail.perSecond,
    baseline: baseline.perSecond,
    ratio: hookrail.perSecond / baseline.perSecond,
    'dispatcher µs': hookrail.dispatcher,
    'API µs': hookrail.api,
    'PostgreSQL µs': hookrail.postgres,
    'Kafka µs': hookrail.kafka,
    'peak MB': hookrail.megabytes,
    'stored B': hookrail.storedBytes,
    'WAL B': hookrail.walBytes,
  };
}

function latencyFigures(hookrail: Measurement, baseline: Measurement) {
  return {
    'p50 ms': hookrail.p50,
    'p99 ms': hookrail.p99,
    'baseline p50': baseline.p50,
    'baseline p99': baseline.p99,
    'p50 ratio': hookrail.p50 / baseline.p50,
    'p99 ratio': hookrail.p99 / baseline.p99,
    'peak MB': hookrail.megabytes,
  };
}

/** `baseline` says how the bare loop's run differs from Hookrail's. */
async function besideBare(rig: Rig, run: Run, baseline?: Partial<Run>): Promise<[Measurement, Measurement]> {
  const bare = await rig.measure({ ...run, via: 'bare', prepare: undefined, ...baseline });
  return [await rig.measure(run), bare];
}

export const workloads: Record<string, Workload> = {
  async idle(rig) {
    await sleep(5000);
    const { dispatcher, api, postgres, kafka } = await rig.idle(10_000);
    return { 'dispatcher %': dispatcher, 'API %': api, 'PostgreSQL %': postgres, 'Kafka %': kafka };
  },

  async spread(rig, events) {
    const audiences = await rig.audiences(100, 1, 'quick');
    return rateFigures(...(await besideBare(rig, { via: 'kafka', audiences, events })));
  },

  async fanout(rig, deliveries) {
    const audiences = await rig.audiences(10, 10, 'quick');
    return rateFigures(
      ...(await besideBare(rig, { via: 'kafka', audiences, events: Math.ceil(deliveries / 10) })),
    );
  },

  /** The bare loop would only measure its own 64 connections here, so it gets quick receivers. */
  async slow(rig, events) {
    const [audiences, quick] = [await rig.audiences(100, 1, 'slow'), await rig.audiences(100, 1, 'quick')];
    return rateFigures(...(await besideBare(rig, { via: 'kafka', audiences, events }, { audiences: quick })));
  },

  async http(rig, events) {
    const audiences = await rig.audiences(100, 1, 'quick');
    return rateFigures(
      ...(await besideBare(rig, { via: 'http', audiences, events: Math.ceil(events / 2) }, { events })),
    );
  },

  async latency(rig) {
    const audiences = await rig.audiences(100, 1, 'quick');
    return latencyFigures(...(await besideBare(rig, { via: 'kafka', audiences, ...PACED })));
  },

  async neighbours(rig) {
    const [audiences, hanging] = [
      await rig.audiences(100, 1, 'quick'),
      await rig.audiences(20, 1, 'hanging'),
    ];
    const prepare = () =>
      rig
        .load(hanging)
        .flood(5000)
        .then(() => sleep(3000));
    return latencyFigures(...(await besideBare(rig, { via: 'kafka', audiences, ...PACED, prepare })));
  },
};
