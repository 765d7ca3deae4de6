import type { Ledger, ReceivedRequest } from '../ledger.js';
import { wasCaughtInFlight, wasForgottenBefore } from './excuses.js';

/** The requests of each key at each ordered endpoint, as they arrived. Only acknowledged events have a place. */
export function linesOf({ requests, events, orderedEndpoints }: Ledger): ReceivedRequest[][] {
  const lines = new Map<string, ReceivedRequest[]>();
  for (const request of requests) {
    const { orderingKey, isAcknowledged } = events[request.event]!;
    if (!orderingKey || !isAcknowledged || !orderedEndpoints.has(request.endpoint)) continue;
    const name = `${request.endpoint} ${orderingKey}`;
    if (!lines.has(name)) lines.set(name, []);
    lines.get(name)!.push(request);
  }
  return [...lines.values()];
}

/** Every request for an event has to be answered before any for a later event arrives. */
export function isOutOfOrder(ledger: Ledger, line: ReceivedRequest[]): boolean {
  // Nobody can recall what a frozen sender was about to send. Its successor's repeat has to be in order.
  const isSuperseded = (request: ReceivedRequest) =>
    wasCaughtInFlight(ledger, request) &&
    line.some(({ event, attempt }) => event === request.event && attempt > request.attempt);
  // A restore takes the key back to where the backup had it. That may repeat an event, but not skip one.
  const isRewound = (request: ReceivedRequest, later: ReceivedRequest) =>
    wasForgottenBefore(ledger, later, request) &&
    line.some(({ event, answeredAt }) => event === request.event && answeredAt <= later.arrivedAt);

  const requests = line.filter((request) => !isSuperseded(request));
  return requests.some((request) =>
    requests.some(
      (later) =>
        later.event > request.event && later.arrivedAt < request.answeredAt && !isRewound(request, later),
    ),
  );
}
