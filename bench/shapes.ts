import { besideSpread } from './beside-spread.js';
import { githubPayloads, hugePayments, tinyPayments } from './bodies.js';
import type { Wishes } from './customers.js';
import type { Manner } from './sink.js';
import type { Workload } from './workload.js';

const RETRY_WAIT_MS = 60_000;

/** `share` is how many deliveries it makes, in parts of the usual number. */
const withBodies = (bodies: () => string[], share: number) =>
  besideSpread(
    (_, { events }) => ({ bodies: bodies(), events: Math.ceil(events * share) }),
    ({ storedBytes }) => ({ 'stored B': storedBytes }),
  );

const withAudiences = (
  workspaces: number,
  endpoints: number,
  share = 1,
  manner: Manner = 'quick',
  wishes?: Wishes,
) =>
  besideSpread(async (rig, { events }) => ({
    audiences: await rig.audiences(workspaces, endpoints, manner, wishes),
    events: Math.ceil((events * share) / endpoints),
  }));

const withRetries = (
  manner: Manner,
  waits: string[],
  share: number,
  more?: Parameters<typeof besideSpread>[1],
) =>
  besideSpread(async (rig, { events }) => {
    await rig.stack.ok('PUT', `/policies/${manner}`, { body: { waits, jitter: 0 } });
    return {
      audiences: await rig.audiences(100, 1, manner, { policy: manner }),
      events: Math.ceil(events * share),
      isWarm: true,
    };
  }, more);

/** Traffic of other shapes than `spread`'s. */
export const shapeWorkloads: Record<string, Workload> = {
  'body-100b': withBodies(tinyPayments, 1),
  'body-20kb': withBodies(githubPayloads, 1 / 5),
  'body-1mib': withBodies(hugePayments, 1 / 120),
  'one-endpoint': withAudiences(1, 1),
  'one-workspace': withAudiences(1, 10),
  'fanout-1000': withAudiences(1, 1000),
  'endpoints-100000': withAudiences(50_000, 2, 10 / 3),
  https: withAudiences(1000, 1, 1, 'quick', { isSecure: true }),
  'https-10000': withAudiences(10_000, 1, 1 / 3, 'quick', { isSecure: true }),
  'https-closing': withAudiences(1000, 1, 1 / 10, 'closing', { isSecure: true }),
  failing: withRetries('flaky', Array<string>(20).fill('100ms'), 1),
  // 200,000 first attempts fail as fast as they can, so their retries fall due as fast, a minute later.
  'retry-wave': {
    ...withRetries('recovering', [`${RETRY_WAIT_MS}ms`], 10 / 3, ({ p50, p99, arrivingSeconds }) => ({
      'seconds that the wave took': arrivingSeconds,
      'p50 ms late': p50 - RETRY_WAIT_MS,
      'p99 ms late': p99 - RETRY_WAIT_MS,
    })),
    rounds: 1,
  },
  'ten-times': { ...besideSpread((_, { events }) => ({ events: events * 10, isWarm: true })), rounds: 1 },
};
