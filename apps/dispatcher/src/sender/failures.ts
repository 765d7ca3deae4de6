import { isDeepStrictEqual } from 'node:util';
import type { Queryable } from '#database/database.js';
import { cancelStaleDeliveries } from '#database/statements/cancellations.js';
import {
  disableEndpoints,
  lockHealth,
  queueAlerts,
  saveHealth,
  type EndpointHealth,
  type NewAlert,
} from '#database/statements/health.js';
import { queueNotifications, type NewNotification } from '#database/statements/notifications.js';
import { promoteHeads } from '#database/statements/ordering.js';
import { recordOtherOutcomes, type Moved, type OtherOutcomes } from '#database/statements/outcomes.js';
import { afterFailure, type Failure } from '#domain/health.js';
import { maskUrl } from '#domain/masking.js';
import type { Pointer } from '#domain/pointer.js';
import { notificationsOf } from './notifications.js';
import { isSuccess, type Outcome } from './outcome.js';

/**
 * Records failed and late outcomes in one transaction with all that follows from them: the endpoint's
 * health, its disabling, and the mail and notifications about it.
 */
export async function recordFailures(
  transaction: Queryable,
  all: Outcome[],
): Promise<{ moved: Moved[]; heads: Pointer[]; disabled: string[] }> {
  const locked = await lockHealth(transaction, [...new Set(all.map(({ endpoint }) => endpoint))]);
  const before = new Map(locked.map((health) => [health.id, health]));
  // Nothing more may be written for a workspace that is being erased.
  const outcomes = all.filter(({ endpoint }) => before.has(endpoint));
  const moved = await recordOtherOutcomes(transaction, transitions(outcomes));

  const applied = new Set(moved.map(({ id }) => id));
  const failures = outcomes.filter(({ id, isTest }) => applied.has(id) && !isTest);
  const { changed, alerts, notifications } = judgeEndpoints(before, failures);
  if (changed.length > 0) await saveHealth(transaction, changed);
  if (alerts.length > 0) await queueAlerts(transaction, alerts);
  if (notifications.length > 0) await queueNotifications(transaction, notifications);

  const disabled = changed
    .filter(({ id, isDisabled }) => isDisabled && !before.get(id)!.isDisabled)
    .map(({ id }) => id);
  if (disabled.length > 0) {
    await disableEndpoints(transaction, disabled);
    // Housekeeping cancels whatever is beyond the first chunk.
    await cancelStaleDeliveries(transaction, disabled);
  }
  const lines = outcomes.filter(({ isOrdered, retry }) => isOrdered && !retry);
  return { moved, disabled, heads: await promoteHeads(transaction, lines) };
}

function transitions(attempts: Outcome[]): OtherOutcomes {
  const now = performance.now();
  const next: OtherOutcomes = { attempts, exhausted: [], retries: {} };
  for (const outcome of attempts) {
    const { id, token, retry } = outcome;
    if (retry) next.retries[id] = [token, Math.ceil(retry.from + retry.waitMs - now), retry.cycleStartedMs];
    else if (!isSuccess(outcome)) next.exhausted.push(outcome);
  }
  return next;
}

function judgeEndpoints(before: Map<string, EndpointHealth>, failures: Outcome[]) {
  const after = new Map<string, EndpointHealth>();
  const alerts = new Map<string, NewAlert>();
  const notifications: NewNotification[] = [];
  for (const outcome of failures) {
    const { endpoint, target } = outcome;
    const current = after.get(endpoint) ?? before.get(endpoint)!;
    const failure = toFailure(outcome);
    const verdict = afterFailure(current, failure, target.policy, current.now);
    after.set(endpoint, { ...current, ...verdict.health });
    notifications.push(...notificationsOf(outcome, current, verdict.health));
    for (const { kind, dueAt } of verdict.alerts) {
      const key = `${endpoint} ${kind} ${dueAt}`;
      alerts.set(key, {
        endpoint,
        kind,
        dueAt,
        url: maskUrl(target.url.href),
        failingSince: verdict.health.failingSince ?? failure.endedAt,
        lastError: outcome.errorMessage!,
        deliveries: kind === 'exhausted' ? (alerts.get(key)?.deliveries ?? 0) + 1 : 0,
      });
    }
  }
  const changed = [...after.values()].filter((health) => !isDeepStrictEqual(health, before.get(health.id)));
  return { changed, alerts: [...alerts.values()], notifications };
}

const toFailure = (outcome: Outcome): Failure => ({
  startedAt: outcome.startedAtMs,
  endedAt: outcome.startedAtMs + outcome.durationMs,
  status: outcome.status,
  createdAt: outcome.createdAtMs,
  isResend: outcome.resendCount > 0,
  hasRunOut: outcome.retry === undefined,
});
