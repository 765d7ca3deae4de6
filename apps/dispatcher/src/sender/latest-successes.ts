import type { Successes } from '#database/statements/outcomes.js';
import { isSuccess, type Outcome } from './outcome.js';

/** What the successes among `all` the outcomes of one write say of their endpoints' health. */
export function latestSuccesses(successes: Outcome[], all: Outcome[]): Successes['latest'] {
  const latest: Successes['latest'] = {};
  const failing = new Set<string>();
  for (const outcome of all) if (!isSuccess(outcome)) failing.add(outcome.endpoint);
  for (const outcome of successes) {
    if (outcome.isTest) continue;
    // A failure written next may have come before this success, and has to be seen to.
    const exact = failing.has(outcome.endpoint) || outcome.target.policy.disableOnExhaustion;
    // This process's clock runs a little behind, and could put a quick success before its own event arrived.
    const endedAtMs = Math.max(outcome.startedAtMs + outcome.durationMs, outcome.createdAtMs);
    latest[outcome.endpoint] = [endedAtMs, exact];
  }
  return latest;
}
