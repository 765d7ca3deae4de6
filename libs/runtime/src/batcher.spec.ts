import { expect, it } from 'vitest';
import { Batcher } from './batcher.js';

it('writes in order and within its weight, gathering what comes during a write', async () => {
  const written: number[][] = [];
  const batcher = new Batcher<number>(async (items) => {
    if (written.push(items) === 1) for (const item of [4, 5]) void batcher.add(item);
  }, 2);
  for (const item of [1, 2, 3]) void batcher.add(item);

  await batcher.drained();
  expect(written).toEqual([[1, 2], [3, 4], [5]]);
});

it('fails what waits behind a failed batch, and then carries on', async () => {
  const written: string[] = [];
  const batcher = new Batcher<string>(async ([item]) => {
    if (item === 'bad') throw new Error('refused');
    written.push(item);
  }, 1);

  const results = await Promise.allSettled([batcher.add('bad'), batcher.add('behind')]);
  await batcher.add('later');
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(written).toEqual(['later']);
});
