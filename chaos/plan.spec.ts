import { expect, it } from 'vitest';
import { faultKinds } from './faults/catalog.js';
import { countOf, planFaults } from './plan.js';
import { Random } from './random.js';

const planFor = (seed: number, count?: number) => planFaults(faultKinds, count, new Random(seed, 'plan'));

it('plans each kind of fault once by default', () => {
  expect(planFor(1).toSorted()).toEqual(faultKinds.toSorted());
});

it('plans as many faults as asked for, and the same ones for the same seed', () => {
  expect(countOf(planFor(1, 100))).toBeGreaterThanOrEqual(100);
  expect(planFor(1, 100)).toEqual(planFor(1, 100));
  expect(planFor(1, 100)).not.toEqual(planFor(2, 100));
});
