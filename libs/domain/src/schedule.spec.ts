import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toMilliseconds as ms } from './duration.js';
import { resolvePolicy } from './policy.js';
import { nextWaitMs, retryAfterMs } from './schedule.js';

const [standard, rapid, patient] = ['standard', 'rapid', 'patient'].map((name) => resolvePolicy(name));
const firstFailure = { isTest: false, isResend: false, failures: 1, elapsedMs: 0 };

/** The waits of a cycle in which every attempt fails at once. */
function walk(policy, { roll = 0.5, ...kind } = {}) {
  const waits: number[] = [];
  for (let elapsedMs = 0, wait; ; elapsedMs += wait) {
    wait = nextWaitMs(policy, { ...firstFailure, ...kind, failures: waits.length + 1, elapsedMs }, roll);
    if (wait === null) return waits;
    waits.push(wait);
  }
}
const table = (waits: string) => waits.split(' ').map(ms);
const hours = (waits: number[]) => waits.reduce((sum, wait) => sum + wait) / ms('1h');

it('gives standard 8 attempts over about 22 hours, and as many after a resend', () => {
  expect(walk(standard)).toEqual(table('2m 5m 15m 1h 3h 6h 12h'));
  expect(hours(walk(standard))).toBeCloseTo(22.37, 2);
  expect(walk(standard, { isResend: true } as object)).toEqual(walk(standard));
});

it('has rapid repeat its last wait for 24 hours, and a resend open a new window', () => {
  const waits = walk(rapid);
  expect(waits).toEqual([...table('2s 4s 8s 16s 32s 1m 2m 5m 10m 20m 30m'), ...Array(22).fill(ms('1h'))]);
  expect(Math.ceil(hours(waits))).toBe(24);
  expect(walk(rapid, { isResend: true } as object)).toEqual(waits);
});

it('gives patient 7 attempts over 31.5 hours, and a resend one', () => {
  expect(walk(patient)).toEqual(table('5m 10m 15m 1h 6h 24h'));
  expect(hours(walk(patient))).toBe(31.5);
  expect(walk(patient, { isResend: true } as object)).toEqual([]);
});

it('never retries a test', () => {
  for (const policy of [standard, rapid, patient])
    expect(walk(policy, { isTest: true } as object)).toEqual([]);
});

it('keeps jitter within its share, and lets Retry-After add at most an hour', () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 1, noNaN: true }), fc.nat(ms('3h')), (roll, askedMs) => {
      const own = nextWaitMs(standard, firstFailure, roll)!;
      expect(Math.abs(own - ms('2m'))).toBeLessThanOrEqual(ms('24s'));
      const wait = nextWaitMs(standard, firstFailure, roll, askedMs)!;
      expect(wait).toBeGreaterThanOrEqual(Math.max(own, Math.min(askedMs, ms('1h'))));
      expect(wait).toBeLessThanOrEqual(own + ms('1h'));
    }),
    { seed: 20270102 },
  );
});

it.for([
  [429, '120', 120_000],
  [503, 'Sat, 02 Jan 2027 10:01:00 GMT', 60_000],
  [503, 'Sat, 02 Jan 2027 09:00:00 GMT', 0],
  [429, '-5', 0],
  [429, 'soon', 0],
  [500, '120', 0],
] as const)('reads Retry-After on a %i as %s', ([status, header, expected]) => {
  expect(retryAfterMs(status, header, Date.UTC(2027, 0, 2, 10))).toBe(expected);
});
