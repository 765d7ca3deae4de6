import { setTimeout as sleep } from 'node:timers/promises';
import { reportFault } from './log.js';

const FIRST_BACKOFF_MS = 50;
const LONGEST_BACKOFF_MS = 1000;
const LOOK_EVERY_MS = 5;

/** Waits, or returns early once the signal aborts. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
}

/** Waits while something holds, but no longer than `mostMs`. */
export async function waitWhile(holds: () => boolean, mostMs: number): Promise<void> {
  const until = performance.now() + mostMs - LOOK_EVERY_MS;
  while (performance.now() < until && holds()) await pause(LOOK_EVERY_MS);
}

/** Fails if the answer takes too long. The work behind it is not stopped. */
export async function withinTime<Result>(
  answer: Promise<Result> | Result,
  ms: number,
  late = () => new Error('No answer'),
): Promise<Result> {
  let timer;
  const silence = new Promise<never>((_, reject) => (timer = setTimeout(() => reject(late()), ms)));
  try {
    return await Promise.race([answer, silence]);
  } finally {
    clearTimeout(timer);
  }
}

/** Repeats a step through an outage, until it works or the signal aborts. */
export async function persist<Result>(
  what: string,
  step: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  for (let backoffMs = FIRST_BACKOFF_MS; !signal?.aborted; backoffMs *= 2) {
    try {
      return await step();
    } catch (error) {
      reportFault(`Cannot ${what}; trying again`, error);
      await pause(Math.min(backoffMs, LONGEST_BACKOFF_MS), signal);
    }
  }
  return undefined;
}
