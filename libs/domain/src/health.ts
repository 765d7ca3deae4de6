import { toMilliseconds } from './duration.js';
import type { AlertKind, Policy } from './policy.js';

/** An endpoint that flaps gets no more `failing` mail than this, and `exhausted` mail is summed up as often. */
const ALERT_INTERVAL_MS = toMilliseconds('1h');

/** Times are epoch milliseconds. A success clears `failingSince` and `failingClockMs`; enabling, the latter. */
export interface Health {
  lastSuccessAt: number | null;
  enabledAt: number | null;
  failingSince: number | null;
  /** When the period that counts toward `disableAfter` began, on a clock that stops while the endpoint is held. */
  failingClockMs: number | null;
  failingAlertAt: number | null;
  /** When the latest `exhausted` alert is or was due. */
  exhaustedAlertAt: number | null;
  isDisabled: boolean;
  isHeld: boolean;
  heldMs: number;
}

/** A failed attempt of a real delivery. Tests and Hookrail's own faults never get here. */
export interface Failure {
  startedAt: number;
  endedAt: number;
  status: number | null;
  /** When its delivery was created. */
  createdAt: number;
  isResend: boolean;
  hasRunOut: boolean;
}

export interface Verdict {
  health: Health;
  alerts: { kind: AlertKind; dueAt: number }[];
}

export function afterFailure(before: Health, failure: Failure, policy: Policy, now: number): Verdict {
  const health = { ...before };
  const alerts: Verdict['alerts'] = [];
  if (health.isDisabled) return { health, alerts };
  const wants = (kind: AlertKind) => policy.alerts.includes(kind);

  if (failure.hasRunOut && wants('exhausted')) {
    const last = health.exhaustedAlertAt ?? -Infinity;
    health.exhaustedAlertAt = last > now ? last : Math.max(now, last + ALERT_INTERVAL_MS);
    alerts.push({ kind: 'exhausted', dueAt: health.exhaustedAlertAt });
  }

  // Outcomes are not recorded in the order in which they happened.
  const isOutdated =
    failure.endedAt < (health.lastSuccessAt ?? 0) || failure.startedAt < (health.enabledAt ?? 0);
  if (isOutdated) return { health, alerts };

  const clockMs = failure.endedAt - health.heldMs;
  health.failingSince ??= failure.endedAt;
  health.failingClockMs ??= clockMs;

  const lastAlertAt = health.failingAlertAt ?? -Infinity;
  if (wants('failing') && lastAlertAt < health.failingSince && now - lastAlertAt >= ALERT_INTERVAL_MS) {
    health.failingAlertAt = Math.max(now, health.failingSince);
    alerts.push({ kind: 'failing', dueAt: now });
  }

  if (!health.isHeld && mustDisable(health, failure, policy, clockMs - health.failingClockMs)) {
    health.isDisabled = true;
    if (wants('disabled')) alerts.push({ kind: 'disabled', dueAt: now });
  }
  return { health, alerts };
}

function mustDisable(health: Health, failure: Failure, policy: Policy, failingForMs: number): boolean {
  if (policy.disableOnGone && failure.status === 410) return true;
  if (policy.disableAfterMs !== null && failingForMs >= policy.disableAfterMs) return true;
  const lastGoodSign = Math.max(health.lastSuccessAt ?? -Infinity, health.enabledAt ?? -Infinity);
  return (
    policy.disableOnExhaustion && failure.hasRunOut && !failure.isResend && lastGoodSign < failure.createdAt
  );
}
