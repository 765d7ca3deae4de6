import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rungFor, rungs } from './ladder.js';

it('covers any wait in few hops, to within the second that a timer takes', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 24 * 3_600_000 }), (waitMs) => {
      let [leftMs, hops] = [waitMs, 0];
      for (let rung; (rung = rungFor(leftMs)); hops++) leftMs -= rung.delayMs;
      expect(leftMs).toBeGreaterThanOrEqual(-100);
      expect(leftMs).toBeLessThan(1000);
      expect(hops).toBeLessThanOrEqual(25);
    }),
    { seed: 20270102, numRuns: 1000 },
  );
});

it('puts a wait of exactly one rung on that rung, although a moment has passed', () => {
  for (const rung of rungs) expect(rungFor(rung.delayMs - 20)).toBe(rung);
});
