import { Counter } from 'prom-client';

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
] as const;
export type EventResult = (typeof eventResults)[number];

export const metrics = {
  events: counter('events', 'Records read, by what became of them', 'result', [...eventResults]),
  expiredUnread: counter('events_expired_unread', 'Records that Kafka deleted before they were read'),
  attempts: counter('attempts', 'Attempts recorded, by outcome', 'outcome', ['success', 'failure']),
  hops: counter('ladder_hops', 'Pointers that came off a rung of the ladder'),
  rescues: counter('sweep_rescues', 'Lanes that the sweep restarted because a pointer never came'),
  expiredLeases: counter('expired_leases', 'Deliveries taken over from a sender that went away'),
};
