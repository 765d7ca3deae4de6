import type { Ledger } from '../ledger.js';
import * as rules from './delivery-rules.js';
import { isOutOfOrder, linesOf } from './order.js';

const MOST_DUPLICATE_SHARE = 0.01;
const LONGEST_TAKEOVER_MS = 15_000;
const MOST_EXAMPLES = 3;

const deliveryRules = {
  lost: rules.isLost,
  stuck: rules.isStuck,
  'not caught up': rules.wasNotCaughtUp,
  'sent despite a rollback': rules.wasSentDespiteRollback,
  'early retries': rules.wasRetriedEarly,
  'at odds with the log': rules.disagreesWithLog,
  'bad signature or body': rules.isForged,
  'more than one webhook-id': rules.hasSeveralIds,
};

export type Rule =
  | keyof typeof deliveryRules
  | 'sent to the wrong endpoint'
  | 'out of order'
  | 'unexplained duplicates'
  | 'too many duplicates'
  | 'slow takeovers'
  | 'incidents';

export interface Verdict {
  acknowledged: number;
  rolledBack: number;
  /** How many keys were checked for order, counted at each endpoint. */
  orderedKeys: number;
  deliveries: number;
  requests: number;
  duplicates: Record<rules.DuplicateCause, number>;
  longestTakeoverMs: number;
  /** Empty when every promise was kept. */
  violations: Map<Rule, { count: number; examples: string[] }>;
}

/** Holds a finished ledger against the promises. */
export function check(ledger: Ledger): Verdict {
  const lines = linesOf(ledger);
  const verdict: Verdict = {
    acknowledged: ledger.events.filter(({ isAcknowledged }) => isAcknowledged).length,
    rolledBack: ledger.events.filter(({ isRolledBack }) => isRolledBack).length,
    orderedKeys: lines.length,
    deliveries: ledger.log.length,
    requests: ledger.requests.length,
    duplicates: { inFlight: 0, restore: 0, unexplained: 0 },
    longestTakeoverMs: Math.max(0, ...ledger.takeoversMs),
    violations: new Map(),
  };
  function violate(rule: Rule, example: unknown) {
    const violation = verdict.violations.get(rule) ?? { count: 0, examples: [] };
    verdict.violations.set(rule, violation);
    if (violation.count++ < MOST_EXAMPLES) violation.examples.push(JSON.stringify(example));
  }

  for (const delivery of deliveriesOf(ledger)) {
    if (!delivery.isSubscribed) violate('sent to the wrong endpoint', delivery);
    for (const [rule, isBroken] of Object.entries(deliveryRules)) {
      if (isBroken(ledger, delivery)) violate(rule as Rule, delivery);
    }
    for (const cause of rules.duplicatesOf(ledger, delivery)) {
      verdict.duplicates[cause]++;
      if (cause === 'unexplained') violate('unexplained duplicates', delivery);
    }
  }
  for (const line of lines) if (isOutOfOrder(ledger, line)) violate('out of order', line);
  if (duplicateShare(verdict) >= MOST_DUPLICATE_SHARE)
    violate('too many duplicates', duplicateShare(verdict));
  for (const ms of ledger.takeoversMs) if (ms > LONGEST_TAKEOVER_MS) violate('slow takeovers', { ms });
  for (const incident of ledger.incidents) violate('incidents', incident);
  return verdict;
}

/** What a restore repeats is left out, since that depends only on the age of the backup. */
export const duplicateShare = ({ duplicates, deliveries }: Verdict): number =>
  (duplicates.inFlight + duplicates.unexplained) / Math.max(1, deliveries);

/** Each pair of an event and an endpoint that was promised, requested or logged. */
function* deliveriesOf({ events, requests, log }: Ledger) {
  const takeRequests = byEvent(requests);
  const takeRows = byEvent(log);
  for (const [event, { endpoints, isAcknowledged }] of events.entries()) {
    const [received, rows] = [takeRequests(event), takeRows(event)];
    for (const endpoint of new Set([...endpoints, ...[...received, ...rows].map((item) => item.endpoint)])) {
      const isSubscribed = endpoints.includes(endpoint);
      yield {
        event,
        endpoint,
        isSubscribed,
        isPromised: isSubscribed && isAcknowledged,
        requests: received.filter((request) => request.endpoint === endpoint),
        logged: rows.filter((row) => row.endpoint === endpoint),
      };
    }
  }
}

/** Hands out the items of each event in turn. Sorting takes far less memory than a list for every event. */
function byEvent<Item extends { event: number }>(items: Item[]): (event: number) => Item[] {
  const sorted = items.toSorted((a, b) => a.event - b.event);
  let end = 0;
  return (event) => {
    const start = end;
    while (end < sorted.length && sorted[end]!.event <= event) end++;
    return sorted.slice(start, end);
  };
}
