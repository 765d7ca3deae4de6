import { setTimeout as sleep } from 'node:timers/promises';
import { costFigures } from './beside-spread.js';
import type { Measurement, Rig, Run } from './rig.js';
import type { Workload } from './workload.js';

export const PACED = { events: 1500, perSecond: 100 };

function rateFigures(hookrail: Measurement, baseline: Measurement) {
  return {
    ...costFigures(hookrail),
    ratio: hookrail.perSecond / baseline.perSecond,
    baseline: baseline.perSecond,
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

/** Rates and latencies, each beside the bare loop. */
export const throughputWorkloads: Record<string, Workload> = {
  idle: {
    async round(rig) {
      await sleep(5000);
      const { dispatcher, api, postgres, kafka } = await rig.idle(10_000);
      return { 'dispatcher %': dispatcher, 'API %': api, 'PostgreSQL %': postgres, 'Kafka %': kafka };
    },
    rounds: 1,
  },

  spread: {
    async round(rig, events) {
      const audiences = await rig.audiences(100, 1, 'quick');
      return rateFigures(...(await besideBare(rig, { via: 'kafka', audiences, events })));
    },
  },

  fanout: {
    async round(rig, deliveries) {
      const audiences = await rig.audiences(10, 10, 'quick');
      return rateFigures(
        ...(await besideBare(rig, { via: 'kafka', audiences, events: Math.ceil(deliveries / 10) })),
      );
    },
  },

  slow: {
    // The bare loop would only measure its own 64 connections here, so it gets quick receivers.
    async round(rig, events) {
      const [audiences, quick] = [await rig.audiences(100, 1, 'slow'), await rig.audiences(100, 1, 'quick')];
      return rateFigures(
        ...(await besideBare(rig, { via: 'kafka', audiences, events }, { audiences: quick })),
      );
    },
  },

  http: {
    async round(rig, events) {
      const audiences = await rig.audiences(100, 1, 'quick');
      return rateFigures(
        ...(await besideBare(rig, { via: 'http', audiences, events: Math.ceil(events / 2) }, { events })),
      );
    },
  },

  // Bodies expire, and are deleted row by row, as fast as they come: retention at its most costly.
  expiring: {
    settings: { HOOKRAIL_BODY_RETENTION: '2s' },
    round: (rig, events) => throughputWorkloads.spread!.round(rig, events),
  },

  latency: {
    async round(rig) {
      const audiences = await rig.audiences(100, 1, 'quick');
      return latencyFigures(...(await besideBare(rig, { via: 'kafka', audiences, ...PACED })));
    },
  },
};
