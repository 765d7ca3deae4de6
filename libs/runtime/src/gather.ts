import { pause } from './persist.js';

/** From this size on, a batch shows that items come faster than single writes are worth making. */
const BUSY_FROM = 24;
/** A batch of this size spreads the cost of a commit thinly enough. */
const AMPLE = 400;

/**
 * To be awaited after a batch was written. Under load it lets the next one gather until `periodMs` after
 * this one began. Light traffic never waits.
 */
export async function gather(written: number, beganAt: number, periodMs: number): Promise<void> {
  const leftMs = beganAt + periodMs - performance.now();
  if (written >= BUSY_FROM && written < AMPLE && leftMs >= 1) await pause(leftMs);
}
