import type { LeasedDelivery } from '#database/statements/leases.js';
import type { Attempt } from '#database/statements/outcomes.js';
import { summariseResponse } from '#domain/response-summary.js';
import { nextWaitMs, retryAfterMs } from '#domain/schedule.js';
import type { Answer } from '#egress/exchange.js';
import type { Pressure } from './lane.js';
import type { Target } from './target.js';

const OVERLOAD_STATUSES = new Set([429, 502, 503, 504]);

export interface SentRequest {
  target: Target;
  delivery: LeasedDelivery;
  token: number;
  bytes: number;
  startedAtMs: number;
}

export interface Outcome {
  request: SentRequest;
  attempt: Attempt;
  /** Absent when the delivery has succeeded or run out. `from` is the attempt's end, by `performance.now()`. */
  retry?: { waitMs: number; from: number; cycleStartedMs: number };
}

export const isSuccess = ({ attempt }: Outcome): boolean => attempt.errorCode === null;

export function pressureOf(outcome: Outcome): Pressure {
  if (isSuccess(outcome)) return 'coping';
  const status = outcome.attempt.responseStatus;
  return status === null || OVERLOAD_STATUSES.has(status) ? 'strained' : 'unknown';
}

/** Turns an answer into a line of the log, and decides what comes next. */
export function judge(request: SentRequest, answer: Answer, endedAtMs: number): Outcome {
  const attempt = toAttempt(request, answer, endedAtMs);
  if (attempt.errorCode === null) return { request, attempt };

  const { target, delivery, startedAtMs } = request;
  const cycleStartedMs = delivery.cycleStartedMs ?? Math.floor(startedAtMs - target.heldMs);
  const cycle = {
    isTest: delivery.isTest,
    isResend: delivery.resendCount > 0,
    failures: delivery.cycleFailures + 1,
    elapsedMs: endedAtMs - target.heldMs - cycleStartedMs,
  };
  const askedMs =
    answer.kind === 'response'
      ? retryAfterMs(answer.status, answer.headers['retry-after']?.toString(), endedAtMs)
      : 0;
  const waitMs = nextWaitMs(target.policy, cycle, Math.random(), askedMs);
  return {
    request,
    attempt,
    retry: waitMs === null ? undefined : { waitMs, from: performance.now(), cycleStartedMs },
  };
}

function toAttempt(
  { target, delivery, startedAtMs }: SentRequest,
  answer: Answer,
  endedAtMs: number,
): Attempt {
  const attempt: Attempt = {
    deliveryId: delivery.id,
    createdAtMs: delivery.createdAtMs,
    number: delivery.attemptCount + 1,
    startedAtMs: Math.floor(startedAtMs),
    durationMs: Math.max(0, Math.floor(endedAtMs - startedAtMs)),
    responseStatus: null,
    responseHeaders: null,
    responseBody: null,
    errorCode: null,
    errorMessage: null,
  };
  if (answer.kind === 'unreachable') {
    // A certificate's names, for one, are the receiver's own text.
    const errorMessage = answer.message.slice(0, 500).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
    return { ...attempt, errorCode: answer.code, errorMessage };
  }
  const { status } = answer;
  const { headers, body } = summariseResponse(answer.headers, answer.body, target.masker);
  attempt.responseStatus = status;
  attempt.responseHeaders = JSON.stringify(headers);
  attempt.responseBody = body;
  if (status >= 300) {
    attempt.errorCode = 'HTTP_STATUS';
    attempt.errorMessage = `The receiver answered ${status}${status < 400 ? '; redirects are not followed' : ''}`;
  }
  return attempt;
}
