import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inChunks, lastOfEachPartition } from './chunks.js';

const value = Buffer.alloc(20_000);

it("keeps every record and each partition's order, so that any run of them has offsets to store", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(300), { minLength: 1, maxLength: 6 }), fc.nat(), (lengths, cut) => {
      const batches: any[] = lengths.map((length, partition) => ({
        records: Array.from({ length }, (_, offset) => ({ partition, offset, value })),
      }));
      const chunks = [...inChunks(batches)];
      expect(chunks.every(({ length }) => length > 0 && (length - 1) * value.length < 4 * 2 ** 20)).toBe(
        true,
      );
      const all = chunks.flat();
      const offsetsIn = (records, partition) =>
        records.filter((record) => record.partition === partition).map(({ offset }) => offset);
      for (const [partition, length] of lengths.entries()) {
        expect(offsetsIn(all, partition)).toEqual([...Array(length).keys()]);
      }
      const run = all.slice(0, cut % (all.length + 1));
      const stored = lastOfEachPartition(run.map((record) => ({ record })));
      expect(stored.reduce((sum, { offset }) => sum + offset + 1, 0)).toBe(run.length);
    }),
    { seed: 20270102, numRuns: 100 },
  );
});
