import { afterEach, expect, it, vi } from 'vitest';
import { probe } from './probe.js';

vi.mock('../log.js');
afterEach(() => vi.useRealTimers());

it('gives up on a reading that hangs, starts no other beside it, and recovers', async () => {
  vi.useFakeTimers();
  let answer!: (value: number) => void;
  const read = vi.fn(async () => 2).mockReturnValueOnce(new Promise((resolve) => (answer = resolve)));
  const scrape = probe('it', read);

  const first = scrape();
  await vi.advanceTimersByTimeAsync(60_000);
  expect([await first, await scrape()]).toEqual([undefined, undefined]);
  expect(read).toHaveBeenCalledOnce();

  answer(1);
  await vi.advanceTimersByTimeAsync(6000);
  expect(await scrape()).toBe(2);
});
