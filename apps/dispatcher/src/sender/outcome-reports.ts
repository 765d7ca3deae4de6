import type { LeasedDelivery } from '#database/statements/leases.js';
import { recordTimeOf } from '#domain/ids.js';
import { boundedLog } from '#runtime/bounded-log.js';
import { log } from '#runtime/log.js';
import { durations, metrics } from '../metrics.js';
import { isSuccess, type Outcome } from './outcome.js';

const logFailure = boundedLog('info', 'An attempt failed');
const logExhaustion = boundedLog('warn', 'A delivery has run out of attempts');
const logDisabling = boundedLog('warn', 'An endpoint was disabled');

export function measureAttempt(delivery: LeasedDelivery, { startedAtMs, durationMs }: Outcome): void {
  durations.attempt.observe(durationMs);
  const { id, retryDueAtMs, attemptCount, resendCount, isTest, isBackground } = delivery;
  if (retryDueAtMs !== null) durations.retryLateness.observe(startedAtMs - retryDueAtMs);
  else if (attemptCount + resendCount === 0 && !isTest && !isBackground) {
    durations.firstAttempt.observe(startedAtMs - recordTimeOf(id));
  }
}

/** Counts and logs outcomes, once they are recorded. */
export function reportOutcomes(outcomes: Outcome[]): void {
  const logsSuccesses = log.isLevelEnabled('debug');
  const failures = new Map<string, number>();
  let succeeded = 0;
  let exhausted = 0;
  for (const outcome of outcomes) {
    if (isSuccess(outcome)) {
      succeeded++;
      if (logsSuccesses) log.debug(fieldsOf(outcome), 'An attempt succeeded');
      continue;
    }
    failures.set(outcome.errorCode!, (failures.get(outcome.errorCode!) ?? 0) + 1);
    if (outcome.retry || outcome.isTest) logFailure(fieldsOf(outcome));
    else {
      exhausted++;
      logExhaustion(fieldsOf(outcome));
    }
  }
  metrics.attempts.inc({ outcome: 'success' }, succeeded);
  if (failures.size === 0) return;
  metrics.attempts.inc({ outcome: 'failure' }, outcomes.length - succeeded);
  metrics.exhausted.inc(exhausted);
  for (const [code, count] of failures) metrics.failures.inc({ code }, count);
}

export function reportDisabled(endpoints: string[], outcomes: Outcome[]): void {
  for (const endpointId of endpoints) {
    metrics.disabled.inc();
    logDisabling(
      fieldsOf(outcomes.findLast((outcome) => outcome.endpoint === endpointId && !isSuccess(outcome))!),
    );
  }
}

/** No URL, header or message of the receiver's: any of them may hold a secret. */
const fieldsOf = (outcome: Outcome) => ({
  deliveryId: outcome.id,
  eventId: outcome.eventId,
  endpointId: outcome.endpoint,
  workspaceId: outcome.target.workspace,
  type: outcome.type,
  attempt: outcome.number,
  status: outcome.status ?? undefined,
  errorCode: outcome.errorCode ?? undefined,
  durationMs: outcome.durationMs,
  retryInMs: outcome.retry && Math.round(outcome.retry.waitMs),
});
