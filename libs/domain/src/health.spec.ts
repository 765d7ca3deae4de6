import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toMilliseconds as ms } from './duration.js';
import { afterFailure, type Health } from './health.js';
import { resolvePolicy } from './policy.js';
import { nextWaitMs } from './schedule.js';

const [standard, rapid, patient] = ['standard', 'rapid', 'patient'].map((name) => resolvePolicy(name));
const START = Date.UTC(2027, 0, 1);

/** One endpoint on an injected clock. Times are offsets from `START`. */
function endpointUnder(policy) {
  const endpoint = {
    health: {
      lastSuccessAt: null,
      enabledAt: null,
      failingSince: null,
      failingClockMs: null,
      failingAlertAt: null,
      exhaustedAlertAt: null,
      isDisabled: false,
      isHeld: false,
      heldMs: 0,
    } as Health,
    alerts: [] as [string, number][],

    fail(at, details = {}) {
      const time = START + at;
      const failure = {
        startedAt: time,
        endedAt: time,
        status: 500,
        createdAt: time,
        isResend: false,
        hasRunOut: false,
      };
      const { health, alerts } = afterFailure(endpoint.health, { ...failure, ...details }, policy, time);
      endpoint.health = health;
      for (const { kind, dueAt } of alerts) endpoint.alerts.push([kind, dueAt - START]);
    },
    succeed: (at) =>
      Object.assign(endpoint.health, { lastSuccessAt: START + at, failingSince: null, failingClockMs: null }),
    enable: (at) =>
      Object.assign(endpoint.health, { enabledAt: START + at, failingClockMs: null, isDisabled: false }),

    /** Fails a delivery through the policy's table, and returns when it ended. */
    failThrough(from, isResend = false) {
      for (let at = from, failures = 1; ; failures++) {
        const wait = nextWaitMs(policy, { isTest: false, isResend, failures, elapsedMs: at - from }, 0.5);
        endpoint.fail(at, { createdAt: START + from, isResend, hasRunOut: wait === null });
        if (wait === null || endpoint.health.isDisabled) return at;
        at += wait;
      }
    },
  };
  return endpoint;
}

describe('standard', () => {
  it('alerts when a delivery runs out, and never disables', () => {
    const endpoint = endpointUnder(standard);
    const ends = Array.from({ length: 30 }, (_, day) => endpoint.failThrough(day * ms('1d')));

    expect(ends[0]).toBe(ms('22h') + ms('22m'));
    expect(endpoint.alerts).toEqual(ends.map((end) => ['exhausted', end]));
    expect(endpoint.health).toMatchObject({ isDisabled: false, failingSince: START });
  });

  it('sums later exhaustions up by the hour', () => {
    const endpoint = endpointUnder(standard);
    for (const minute of [0, 0, 10, 59, 61, 200]) endpoint.fail(minute * 60_000, { hasRunOut: true });

    expect(endpoint.alerts.map(([, dueAt]) => dueAt / 60_000)).toEqual([0, 60, 60, 60, 120, 200]);
  });
});

describe('rapid', () => {
  it('alerts at the first failure, and disables with a second alert after 5 days', () => {
    const endpoint = endpointUnder(rapid);
    for (let day = 0; day < 5; day++) endpoint.failThrough(day * ms('1d'));
    expect(endpoint.health.isDisabled).toBe(false);

    endpoint.failThrough(ms('5d'));
    expect(endpoint.health.isDisabled).toBe(true);
    expect(endpoint.alerts).toEqual([
      ['failing', 0],
      ['disabled', ms('5d')],
    ]);
  });

  it('leaves out the time that the endpoint was held', () => {
    const endpoint = endpointUnder(rapid);
    endpoint.fail(0);
    endpoint.health.heldMs = ms('3d');
    endpoint.fail(ms('8d') - 1);
    expect(endpoint.health.isDisabled).toBe(false);
    endpoint.fail(ms('8d'));
    expect(endpoint.health.isDisabled).toBe(true);
  });

  it('grants a whole new period on enabling, and keeps failingSince', () => {
    const endpoint = endpointUnder(rapid);
    endpoint.fail(0);
    endpoint.fail(ms('5d'));
    endpoint.enable(ms('6d'));
    endpoint.fail(ms('6d'));
    endpoint.fail(ms('11d') - 1);

    expect(endpoint.health).toMatchObject({ isDisabled: false, failingSince: START });
  });

  it('never disables with a success in the period, nor alerts of failing twice in an hour', () => {
    const step = fc.tuple(
      fc.integer({ min: 1, max: ms('2d') }),
      fc.oneof(fc.nat(5), fc.constant(1)),
      fc.boolean(),
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
        const endpoint = endpointUnder(rapid);
        let [at, lastSuccess] = [0, 0];
        for (const [gap, roll, isSoon] of steps) {
          at += isSoon ? 1 + (gap % ms('30m')) : gap;
          if (roll === 0) endpoint.succeed((lastSuccess = at));
          else endpoint.fail(at);
          if (endpoint.health.isDisabled) break;
        }
        expect(!endpoint.health.isDisabled || at - lastSuccess >= ms('5d')).toBe(true);
        const times = endpoint.alerts.filter(([kind]) => kind === 'failing').map(([, dueAt]) => dueAt);
        expect(times.slice(1).filter((time, index) => time - times[index] < ms('1h'))).toEqual([]);
      }),
      { seed: 20270102, numRuns: 500 },
    );
  });

  it('tells of an incident that began in the cool-down once that is over', () => {
    const endpoint = endpointUnder(rapid);
    endpoint.fail(0);
    endpoint.succeed(ms('1m'));
    for (const at of ['2m', '30m', '61m', '5h']) endpoint.fail(ms(at));

    expect(endpoint.alerts).toEqual([
      ['failing', 0],
      ['failing', ms('61m')],
    ]);
  });
});

describe('patient', () => {
  it('disables when a delivery runs out after 31.5 hours', () => {
    const endpoint = endpointUnder(patient);
    endpoint.failThrough(0);

    expect(endpoint.alerts).toEqual([['disabled', ms('31.5h')]]);
  });

  it.for(['succeed', 'enable'])(
    'does not if the endpoint was seen to %s since the delivery was created',
    (sign) => {
      const endpoint = endpointUnder(patient);
      endpoint[sign](1);
      endpoint.failThrough(0);
      expect(endpoint.health.isDisabled).toBe(false);

      endpoint.failThrough(ms('2d'));
      expect(endpoint.health.isDisabled).toBe(true);
    },
  );

  it('does not for a resend', () => {
    const endpoint = endpointUnder(patient);
    endpoint.failThrough(0, true);

    expect(endpoint.health.isDisabled).toBe(false);
  });
});

it('disables on a 410 only where the policy says so', () => {
  const [usual, strict] = [standard, { ...standard, disableOnGone: true }].map(endpointUnder);
  for (const endpoint of [usual, strict]) endpoint.fail(0, { status: 410 });

  expect([usual.health.isDisabled, strict.health.isDisabled]).toEqual([false, true]);
});

it('passes over a failure that ended before the latest success', () => {
  const endpoint = endpointUnder(rapid);
  endpoint.succeed(10);
  endpoint.fail(5);

  expect([endpoint.health.failingSince, endpoint.alerts]).toEqual([null, []]);
});
