import type { Ledger, LoggedDelivery, ReceivedRequest } from '../ledger.js';
import { wasCaughtInFlight, wasForgottenBefore, wasLeasedOnly, wasSentSinceBackup } from './excuses.js';

/** All that is known of one event at one endpoint. */
export interface Delivery {
  event: number;
  endpoint: string;
  isPromised: boolean;
  requests: ReceivedRequest[];
  logged: LoggedDelivery[];
}

const isSuccess = ({ status }: { status: number | null }) => status !== null && status < 300;

export function isLost(ledger: Ledger, { isPromised, requests, logged: [row] }: Delivery): boolean {
  if (!isPromised || requests.some(isSuccess) || row?.status === 'OPEN') return false;
  if (row?.status !== 'FAILED') return true;
  const failures = row.attempts.filter(({ errorCode }) => errorCode && errorCode !== 'OUTCOME_UNKNOWN');
  return failures.length <= ledger.waitsMs.length;
}

/** After a catch-up, running out of attempts is no longer a reason to lack an event. */
export const wasNotCaughtUp = ({ catchUps }: Ledger, { endpoint, isPromised, requests }: Delivery): boolean =>
  isPromised && catchUps.some((catchUp) => catchUp.endpoint === endpoint) && !requests.some(isSuccess);

export const wasSentDespiteRollback = ({ events }: Ledger, { event, requests, logged }: Delivery): boolean =>
  events[event]!.isRolledBack === true && requests.length + logged.length > 0;

export const isStuck = (_: Ledger, { logged }: Delivery): boolean =>
  logged.some(({ status }) => status === 'OPEN');

export const isForged = (_: Ledger, { requests }: Delivery): boolean =>
  requests.some(({ isAuthentic }) => !isAuthentic);

export function hasSeveralIds(_: Ledger, { requests, logged }: Delivery): boolean {
  const id = logged[0]?.id ?? requests[0]?.webhookId;
  return logged.length > 1 || requests.some(({ webhookId }) => webhookId !== id);
}

export function disagreesWithLog(ledger: Ledger, { requests, logged: [row] }: Delivery): boolean {
  if (!row) return requests.length > 0;
  if (row.status === 'OPEN') return false;
  if ((row.status === 'SUCCEEDED') !== isSuccess(row.attempts.at(-1) ?? { status: null })) return true;

  const isLogged = (request: ReceivedRequest) => {
    const attempt = row.attempts.find(({ number }) => number === request.attempt);
    if (attempt?.status === request.status || wasSentSinceBackup(ledger, request)) return true;
    return attempt?.status === null && wasCaughtInFlight(ledger, request);
  };
  const wereReceived = row.attempts.every((attempt) => {
    const sent = requests.filter((request) => request.attempt === attempt.number);
    if (attempt.status === null) return sent.length > 0 || wasLeasedOnly(ledger, attempt);
    return sent.some(({ status }) => status === attempt.status);
  });
  return !wereReceived || !requests.every(isLogged);
}

/** A restore or a catch-up between two requests starts the waits again. */
const startsAnew = (ledger: Ledger, first: ReceivedRequest, second: ReceivedRequest) =>
  wasForgottenBefore(ledger, first, second) ||
  ledger.catchUps.some(
    ({ endpoint, enabledAt }) =>
      endpoint === first.endpoint && first.arrivedAt < enabledAt && enabledAt <= second.arrivedAt,
  );

/** Each wait runs from the receiver's answer, by the receiver's clock. */
export function wasRetriedEarly(ledger: Ledger, { requests }: Delivery): boolean {
  let failures = 0;
  let previous: ReceivedRequest | undefined;
  for (const request of requests) {
    if (previous && startsAnew(ledger, previous, request)) failures = 0;
    // A repeat of an attempt is for the rule on duplicates.
    else if (previous && request.attempt <= previous.attempt) continue;
    else if (previous?.status && !isSuccess(previous)) {
      // A failure that was never recorded does not move its delivery on to the next wait.
      if (!wasCaughtInFlight(ledger, previous)) failures++;
      const waitMs = ledger.waitsMs[Math.max(0, failures - 1)] ?? Infinity;
      if (request.arrivedAt < previous.answeredAt + waitMs) return true;
    }
    previous = request;
  }
  return false;
}

export type DuplicateCause = 'inFlight' | 'restore' | 'unexplained';

/** A duplicate follows a success, or repeats an attempt. Each request caught in flight accounts for one. */
export function duplicatesOf(ledger: Ledger, { requests }: Delivery): DuplicateCause[] {
  const causes: DuplicateCause[] = [];
  const accounted = new Set<ReceivedRequest>();
  for (const [place, request] of requests.entries()) {
    const repeated = requests
      .slice(0, place)
      .filter((earlier) => isSuccess(earlier) || earlier.attempt === request.attempt);
    const original = repeated.at(-1);
    if (!original) continue;
    // A repeat that fails is retried like any failure, since the log knows of no success.
    const previous = requests[place - 1]!;
    if (isSuccess(original) && !isSuccess(previous) && previous.attempt + 1 === request.attempt) {
      causes.push(causes.at(-1)!);
      continue;
    }
    if (wasForgottenBefore(ledger, original, request)) {
      causes.push('restore');
      continue;
    }
    const remembered = repeated.filter((earlier) => !wasForgottenBefore(ledger, earlier, request));
    // A frozen sender's request may arrive after its successor's, so the first is told by its number.
    const first = original.attempt < request.attempt ? original : request;
    const isExplained =
      remembered.every(({ attempt }) => attempt !== request.attempt) &&
      !accounted.has(first) &&
      wasCaughtInFlight(ledger, first);
    accounted.add(first);
    causes.push(isExplained ? 'inFlight' : 'unexplained');
  }
  return causes;
}
