import fc from 'fast-check';
import { Histogram, register } from 'prom-client';
import { expect, it } from 'vitest';
import { Durations } from './durations.js';

const buckets = [0.005, 0.1, 1, 2.5];
const time = fc.oneof(fc.integer({ min: -50, max: 4000 }), fc.constantFrom(5, 100, 1000, 2500));

it("counts as prom-client's histogram does", async () => {
  const agrees = fc.asyncProperty(fc.array(time), async (times) => {
    register.clear();
    const ours = new Durations('time', 'help', buckets);
    const theirs = new Histogram({ name: 'time', help: 'help', buckets, registers: [] });
    for (const ms of times) {
      ours.observe(ms);
      theirs.observe(Math.max(0, ms) / 1000);
    }
    const expected = (await theirs.get()).values.map(({ metricName, labels, value }) => ({
      metricName,
      ...('le' in labels && { labels }),
      value: expect.closeTo(value),
    }));
    expect(ours.samples()).toEqual(expected);
  });
  await fc.assert(agrees, { seed: 1 });
});
