import type { LeasedDelivery } from '#database/statements/leases.js';
import type { Attempt } from '#database/statements/outcomes.js';
import { isStockBody, summariseResponse } from '#domain/response-summary.js';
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

export interface Outcome extends Attempt {
  target: Target;
  bytes: number;
  isOrdered: boolean;
  /** Absent when the delivery has succeeded or run out. `from` is the attempt's end, by `performance.now()`. */
  retry: { waitMs: number; from: number; cycleStartedMs: number } | undefined;
}

export const isSuccess = ({ errorCode }: Outcome): boolean => errorCode === null;

export function pressureOf(outcome: Outcome): Pressure {
  if (isSuccess(outcome)) return 'coping';
  return outcome.status === null || OVERLOAD_STATUSES.has(outcome.status) ? 'strained' : 'unknown';
}

/** Turns an answer into a line of the log, and decides what comes next. */
export function judge(
  request: SentRequest,
  answer: Answer,
  endedAtMs: number,
  masker = request.target.masker,
): Outcome {
  const outcome = blankOutcome(request, endedAtMs);
  if (answer.kind === 'unreachable') {
    outcome.errorCode = answer.code;
    // A certificate's names, for one, are the receiver's own text.
    outcome.errorMessage = answer.message.slice(0, 500).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
    outcome.retry = planRetry(request, endedAtMs, 0);
    return outcome;
  }

  const { status } = answer;
  const { headers, body } = summariseResponse(answer.headers, answer.body, masker);
  outcome.status = status;
  outcome.headers = JSON.stringify(headers);
  if (isStockBody(body)) outcome.stockBody = body;
  else outcome.body = body;
  if (status >= 300) {
    outcome.errorCode = 'HTTP_STATUS';
    outcome.errorMessage = `The receiver answered ${status}${status < 400 ? '; redirects are not followed' : ''}`;
    const askedMs = retryAfterMs(status, answer.headers['retry-after']?.toString(), endedAtMs);
    outcome.retry = planRetry(request, endedAtMs, askedMs);
  }
  return outcome;
}

function planRetry({ target, delivery, startedAtMs }: SentRequest, endedAtMs: number, askedMs: number) {
  const cycleStartedMs = delivery.cycleStartedMs ?? Math.floor(startedAtMs - target.heldMs);
  const cycle = {
    isTest: delivery.isTest,
    isResend: delivery.resendCount > 0,
    failures: delivery.cycleFailures + 1,
    elapsedMs: endedAtMs - target.heldMs - cycleStartedMs,
  };
  const waitMs = nextWaitMs(target.policy, cycle, Math.random(), askedMs);
  return waitMs === null ? undefined : { waitMs, from: performance.now(), cycleStartedMs };
}

function blankOutcome(
  { target, delivery, token, bytes, startedAtMs }: SentRequest,
  endedAtMs: number,
): Outcome {
  return {
    id: delivery.id,
    eventSeq: delivery.eventSeq,
    createdAtMs: delivery.createdAtMs,
    eventId: delivery.eventId,
    type: delivery.type,
    orderingKey: delivery.orderingKey,
    isTest: delivery.isTest,
    isOrdered: delivery.isOrdered,
    resendCount: delivery.resendCount,
    endpoint: target.id,
    target,
    token,
    bytes,
    number: delivery.attemptCount + 1,
    startedAtMs: Math.floor(startedAtMs),
    durationMs: Math.max(0, Math.floor(endedAtMs - startedAtMs)),
    status: null,
    headers: null,
    stockBody: null,
    body: null,
    errorCode: null,
    errorMessage: null,
    isRaw: target.options.format === 'raw',
    retry: undefined,
  };
}
