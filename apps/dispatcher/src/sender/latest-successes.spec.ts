import { expect, it } from 'vitest';
import { latestSuccesses } from './latest-successes.js';
import type { Outcome } from './outcome.js';

it.each([
  ['by its end', 1010, 1013],
  ['no earlier than its event, however far behind the clock is', 990, 1000],
])('dates a success %s', (_, startedAtMs, expected) => {
  const target = { policy: { disableOnExhaustion: true } };
  const success = {
    endpoint: 'e',
    errorCode: null,
    createdAtMs: 1000,
    startedAtMs,
    durationMs: 3,
    target,
  } as Outcome;

  expect(latestSuccesses([success], [success])).toEqual({ e: [expected, true] });
});
