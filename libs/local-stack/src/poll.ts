import { setTimeout as sleep } from 'node:timers/promises';

const INTERVAL_MS = 25;

/** Resolves true as soon as `condition` holds, or false once the time is up. */
export async function pollUntil(
  condition: () => boolean | Promise<boolean>,
  timeoutMs: number,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(INTERVAL_MS);
  }
  return true;
}
