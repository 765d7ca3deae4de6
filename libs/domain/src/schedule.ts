import type { Policy } from './policy.js';

const MOST_ADDED_BY_RETRY_AFTER_MS = 3_600_000;

/** A cycle is one run through the policy's waits. A resend starts another. */
export interface Cycle {
  isTest: boolean;
  isResend: boolean;
  /** Failed attempts so far, with the one that just ended. */
  failures: number;
  /** Since the cycle's first attempt, less the time that the endpoint was held. */
  elapsedMs: number;
}

/** The wait before the next attempt, or null when the delivery has run out. `roll` is random in [0, 1). */
export function nextWaitMs(policy: Policy, cycle: Cycle, roll: number, retryAfterMs = 0): number | null {
  if (cycle.isTest || (cycle.isResend && policy.resend === 'once')) return null;

  const isRepeat = cycle.failures > policy.waitsMs.length;
  const listedMs = policy.waitsMs[Math.min(cycle.failures, policy.waitsMs.length) - 1];
  if (listedMs === undefined) return null;

  const waitMs = Math.ceil(listedMs * (1 + policy.jitter * (2 * roll - 1)));
  if (isRepeat && (policy.windowMs === null || cycle.elapsedMs + waitMs > policy.windowMs)) return null;
  return Math.min(Math.max(waitMs, retryAfterMs), waitMs + MOST_ADDED_BY_RETRY_AFTER_MS);
}

/** The wait that a 429 or 503 asks for, as seconds or as a date; 0 when it asks for none. */
export function retryAfterMs(status: number, header: string | undefined, nowMs: number): number {
  if ((status !== 429 && status !== 503) || !header) return 0;
  const askedMs = /^\s*[\d.-]+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return askedMs > 0 ? Math.ceil(askedMs) : 0;
}
