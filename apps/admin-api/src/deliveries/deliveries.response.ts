import type { LoggedAttempt } from '#database/statements/attempt-log.js';
import type { LoggedDelivery } from '#database/statements/delivery-log.js';
import type { AttemptResponse, DeliveryResponse } from './deliveries.schemas.js';

export function toAttemptResponse(attempt: LoggedAttempt, hasBodyExpired: boolean): AttemptResponse {
  const hasBody = !hasBodyExpired && !attempt.isErased && attempt.responseStatus !== null;
  return {
    number: attempt.number,
    startedAt: attempt.startedAt.toISOString(),
    durationMs: attempt.durationMs,
    responseStatus: attempt.responseStatus,
    responseHeaders: attempt.responseHeaders,
    responseBody: hasBody ? (attempt.responseBody ?? '') : null,
    errorCode: attempt.errorCode,
    errorMessage: attempt.errorMessage,
  };
}

export function toDeliveryResponse(
  delivery: LoggedDelivery,
  last: AttemptResponse | undefined,
): DeliveryResponse {
  return {
    id: delivery.id,
    endpointId: delivery.endpointId,
    eventId: delivery.eventId,
    type: delivery.type,
    orderingKey: delivery.orderingKey,
    status: delivery.status,
    isTest: delivery.isTest,
    attemptCount: delivery.attemptCount,
    resendCount: delivery.resendCount,
    lastAttemptAt: last?.startedAt ?? null,
    nextAttemptAt: delivery.nextAttemptAt?.toISOString() ?? null,
    waitingFor: delivery.waitingFor,
    durationMs: last?.durationMs ?? null,
    responseStatus: last?.responseStatus ?? null,
    responseBody: last?.responseBody ?? null,
    errorCode: last?.errorCode ?? null,
    errorMessage: last?.errorMessage ?? null,
    createdAt: delivery.createdAt.toISOString(),
  };
}
