import type { RawJson } from './raw-json.js';

interface EventFields {
  workspace: string;
  /** The idempotency key within the workspace. Default: a new id. */
  id?: string;
  /** Default: when Kafka receives the event. */
  occurredAt?: Date | string;
  /** Events of one workspace that share a key stay in the order of their `publish` calls. */
  orderingKey?: string;
  /** The W3C trace context that the deliveries continue. A malformed one is ignored. */
  traceparent?: string;
}

type OneOf<Events> = {
  [Type in keyof Events & string]: EventFields & { type: Type; data: Events[Type] | RawJson };
}[keyof Events & string];

/** One of the events in `Events`, a map from each event type to its data. Without a map, as from `app.get`, any event. */
export type OutgoingEvent<Events = unknown> = OneOf<
  unknown extends Events ? Record<string, unknown> : Events
>;

/** For each type in `Events`, the body of its `PUT /event-types/{name}`. */
export type EventCatalog<Events> = {
  [Type in keyof Events]: { description: string; example: Events[Type] };
};
