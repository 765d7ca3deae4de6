import fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { pageQuerySchema, toPage } from './paging.js';
import { idSchema } from './schemas.js';

const seed = 20270104;
const numRuns = Number(process.env.FUZZ_RUNS ?? 500);

const querySchema = pageQuerySchema(z.int(), idSchema);
const LATEST_MS = Date.parse('9999-12-31');
const place = fc.tuple(
  fc.integer({ min: 0, max: LATEST_MS }),
  fc.maxSafeNat(),
  fc.string({ unit: 'binary' }).filter((id) => !id.includes('\0')),
);
const encode = (text: string) => Buffer.from(text).toString('base64url');

it('gives a cursor only where rows remain, which names the last row and needs no escaping', () => {
  fc.assert(
    fc.property(fc.array(place), fc.integer({ min: 1, max: 5 }), (rows, limit) => {
      const { data, nextCursor } = toPage(rows, limit, (row) => row);
      expect(data).toEqual(rows.slice(0, limit));
      expect(nextCursor === null).toBe(rows.length <= limit);
      if (nextCursor === null) return;
      expect(encodeURIComponent(nextCursor)).toBe(nextCursor);
      expect(querySchema.parse({ cursor: nextCursor }).cursor).toEqual(data.at(-1));
    }),
    { seed, numRuns },
  );
});

/** Whether PostgreSQL can take the values as a time, a bigint and a text. */
function isPlace(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 3) return false;
  const [ms, seq, id] = value as unknown[];
  const isTime = Number.isInteger(ms) && Number(ms) >= 0 && Number(ms) <= LATEST_MS;
  const isText = typeof id === 'string' && !id.includes('\0') && Buffer.from(id).toString() === id;
  return isTime && Number.isSafeInteger(seq) && isText;
}

it('accepts just the cursors whose values a query can take', () => {
  const odd = fc.oneof(fc.jsonValue(), fc.constantFrom(-1, 0.5, LATEST_MS + 1, 2 ** 53, '\0', '\ud800', '1'));
  const damaged = fc
    .tuple(place, fc.nat(3), fc.nat(1), odd)
    .map(([values, at, cut, value]) => (values as unknown[]).toSpliced(at, cut, value));
  fc.assert(
    fc.property(fc.oneof(place, damaged, odd), (value) => {
      expect(querySchema.safeParse({ cursor: encode(JSON.stringify(value)) }).success).toBe(isPlace(value));
    }),
    { seed, numRuns },
  );
});

it('refuses a cursor that was cut short', () => {
  fc.assert(
    fc.property(place, fc.nat(), (values, length) => {
      const cursor = encode(JSON.stringify(values));
      const { error } = querySchema.safeParse({ cursor: cursor.slice(0, length % cursor.length) });
      expect(error?.issues).toMatchObject([{ path: ['cursor'] }]);
    }),
    { seed, numRuns },
  );
});
