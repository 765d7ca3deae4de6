import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addDuration, addFigures, durationsOf, noFigures } from './attempt-figures.js';

const durations = fc.array(fc.oneof(fc.nat(300), fc.nat(60_000)), { minLength: 1, maxLength: 100 });

function figuresOf(all: number[]) {
  const figures = { ...noFigures(), succeeded: all.length };
  for (const ms of all) addDuration(figures, ms);
  return figures;
}

it('has no durations without attempts, and exact ones for a single attempt', () => {
  expect(durationsOf(noFigures())).toBeNull();
  for (const ms of [0, 5, 73, 45_000])
    expect(durationsOf(figuresOf([ms]))).toEqual({ mean: ms, p50: ms, p95: ms, max: ms });
});

it('gives the same figures however the attempts were grouped', () => {
  const property = fc.property(durations, durations, (a, b) => {
    expect(addFigures(figuresOf(a), figuresOf(b))).toEqual(figuresOf([...a, ...b]));
  });
  fc.assert(property, { seed: 1 });
});

it('puts each percentile in the bucket of the true one, and never above the maximum', () => {
  const bucketOf = (ms: number) => figuresOf([ms]).histogram.indexOf(1);
  const property = fc.property(durations, (all) => {
    const sorted = all.toSorted((a, b) => a - b);
    const { p50, p95, max } = durationsOf(figuresOf(all))!;
    expect(bucketOf(p50)).toBe(bucketOf(sorted[Math.ceil(all.length * 0.5) - 1]!));
    expect(bucketOf(p95)).toBe(bucketOf(sorted[Math.ceil(all.length * 0.95) - 1]!));
    expect(p50 <= p95 && p95 <= max && max === sorted.at(-1)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
