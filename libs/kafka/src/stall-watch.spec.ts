import { expect, it } from 'vitest';
import { StallWatch } from './stall-watch.js';

it('counts from when a partition stopped, whatever the others do', () => {
  const watch = new StallWatch();
  const readings = [[], ['0@5', '1@7'], ['0@6', '1@7'], ['0@9', '1@7'], ['0@9', '1@8'], []];

  expect(
    readings.map((waitingAt, minute) => watch.secondsStalled({ lag: 9, waitingAt }, minute * 60_000)),
  ).toEqual([0, 0, 60, 120, 60, 0]);
});
