import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves with the first truthy answer of `check`. A timeout says what was awaited. */
export async function until<Value>(what: string, check: () => Value | Promise<Value>, withinMs = 30_000) {
  const deadline = performance.now() + withinMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`Timed out after ${withinMs} ms waiting for ${what}`);
    await sleep(20);
  }
}
