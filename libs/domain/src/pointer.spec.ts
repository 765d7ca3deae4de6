import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodePointers, encodePointers } from './pointer.js';

const runs = { seed: 10, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

const id = fc.stringMatching(/^\w{1,64}$/);
const pointer = fc.record(
  {
    delivery: id,
    endpoint: id,
    partition: fc.nat(),
    dueAt: fc.integer({ min: 0, max: Date.UTC(9999, 11) }),
    bytes: fc.nat(),
    isTest: fc.boolean(),
    isBackground: fc.boolean(),
  },
  { requiredKeys: ['endpoint', 'partition', 'dueAt', 'bytes'] },
);

it('reads back the pointers that it wrote', () => {
  fc.assert(
    fc.property(fc.array(pointer), fc.nat(), (pointers, sentAt) => {
      expect(decodePointers(encodePointers(pointers, sentAt))).toEqual({ version: 1, sentAt, pointers });
    }),
    runs,
  );
});

it('reads a damaged record as JSON.parse does, or not at all', () => {
  fc.assert(
    fc.property(pointer, fc.nat(), fc.nat(255), (original, at, byte) => {
      const record = encodePointers([original]);
      record[at % record.length] = byte;
      const read = decodePointers(record);
      if (read) expect(JSON.parse(String(record))).toMatchObject(read);
    }),
    runs,
  );
});

it.each(['{"version":2,"pointers":[]}', '{"pointers":[]}', 'null', ''])('does not read %j', (text) => {
  expect(decodePointers(Buffer.from(text))).toBeUndefined();
});
