import fc from 'fast-check';
import { expect, it } from 'vitest';
import { queryTimeSchema, urlSchema } from './schemas.js';

const seed = 20270104;
const numRuns = Number(process.env.FUZZ_RUNS ?? 500);

it('accepts a host with Latin-1 letters however many URLs it has checked', () => {
  const results = Array.from({ length: 50_000 }, () => urlSchema.safeParse('https://ação.test/').success);
  expect(new Set(results)).toEqual(new Set([true]));
});

it('reads a time in a query as Date does, whether or not its plus was escaped', () => {
  const time = fc.date({ min: new Date('0002-01-01'), max: new Date('9998-01-01'), noInvalidDate: true });
  const zone = fc.constantFrom('Z', '+00:00', '-03:00', '+05:45', '+14:00');
  fc.assert(
    fc.property(time, fc.constantFrom(19, 21, 23), zone, (date, length, zone) => {
      const text = date.toISOString().slice(0, length) + zone;
      for (const sent of [text, encodeURIComponent(text)]) {
        expect(queryTimeSchema.parse(new URLSearchParams(`at=${sent}`).get('at'))).toEqual(new Date(text));
      }
    }),
    { seed, numRuns },
  );
});
