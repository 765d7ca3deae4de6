import { Counter } from 'prom-client';
import { rejectionReasons } from '#domain/event.js';
import { attemptErrorCodes } from '#domain/states.js';
import { Durations } from '#runtime/metrics/durations.js';

function counter<Label extends string>(name: string, help: string, label?: string, values: Label[] = []) {
  const metric = new Counter({ name: `hookrail_${name}_total`, help, labelNames: label ? [label] : [] });
  // A series that starts at zero lets an alert see its first rise.
  for (const value of values) metric.inc({ [label!]: value }, 0);
  return metric;
}

export const eventResults = [
  'routed',
  'unmatched',
  'no_workspace',
  'deleted_workspace',
  'repeat',
  'rejected',
  'ignored',
] as const;
export type EventResult = (typeof eventResults)[number];

export const metrics = {
  events: counter('events', 'Records read, by what became of them', 'result', [...eventResults]),
  rejections: counter('events_rejected', 'Rejected records, by reason', 'reason', [...rejectionReasons]),
  expiredUnread: counter('events_expired_unread', 'Records that Kafka deleted before they were read'),
  attempts: counter('attempts', 'Attempts recorded, by outcome', 'outcome', ['success', 'failure']),
  failures: counter('attempt_failures', 'Failed attempts, by cause', 'code', [...attemptErrorCodes]),
  exhausted: counter('deliveries_exhausted', 'Deliveries that ran out of attempts'),
  disabled: counter('endpoints_disabled', 'Endpoints that were disabled for failing'),
  hops: counter('ladder_hops', 'Pointers that came off a rung of the ladder'),
  rescues: counter('sweep_rescues', 'Lanes that the sweep restarted because a pointer never came'),
  expiredLeases: counter('expired_leases', 'Deliveries taken over from a sender that went away'),
};

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
const histogram = (name: string, help: string, bounds = [...SECONDS, 300, 1800]) =>
  new Durations(`hookrail_${name}_seconds`, help, bounds);

export const durations = {
  attempt: histogram('attempt_duration', 'Time that an attempt took', SECONDS),
  firstAttempt: histogram(
    'first_attempt_latency',
    "Time from an event's record to a delivery's first attempt",
  ),
  retryLateness: histogram('retry_lateness', 'Time from when a retry was due to its start'),
};
