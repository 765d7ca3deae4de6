import type { NewNotification } from '#database/statements/notifications.js';
import type { Health } from '#domain/health.js';
import type { Outcome } from './outcome.js';

/** What one failed attempt has to tell the operator. URLs and error texts stay out, as they may hold secrets. */
export function notificationsOf(outcome: Outcome, before: Health, after: Health): NewNotification[] {
  const { endpoint, id: deliveryId, eventId, type: eventType, errorCode, status: responseStatus } = outcome;
  const notifications: NewNotification[] = [];
  const add = (type: NewNotification['type'], more: object) => {
    const data = JSON.stringify({ deliveryId, eventId, eventType, errorCode, responseStatus, ...more });
    notifications.push({ type, endpoint, data });
  };
  if (before.failingSince === null && after.failingSince !== null) add('endpoint.failing', since(after));
  if (!outcome.retry) add('delivery.exhausted', { attemptCount: outcome.number });
  if (!before.isDisabled && after.isDisabled) add('endpoint.disabled', since(after));
  return notifications;
}

const since = ({ failingSince }: Health) => ({ failingSince: new Date(failingSince!) });
