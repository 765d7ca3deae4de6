import { afterEach, expect, it, vi } from 'vitest';
import { boundedLog } from './bounded-log.js';
import { log } from './log.js';

afterEach(() => vi.useRealTimers());

it.each([
  ['info', 20, [[{ like: 'Failed', count: 980 }, 'Left out lines']]],
  ['debug', 1000, []],
])('at level %s, writes %i of a thousand lines in a second', (level, written, summary) => {
  vi.useFakeTimers();
  log.level = level;
  const warn = vi.spyOn(log, 'warn').mockReturnValue().mockClear();
  const write = boundedLog('warn', 'Failed');

  for (let line = 0; line < 1000; line++) write({ line });
  expect(warn).toHaveBeenCalledTimes(written);
  vi.advanceTimersByTime(1000);
  write({ line: 'next' });
  expect(warn.mock.calls.slice(written)).toEqual([...summary, [{ line: 'next' }, 'Failed']]);
});
