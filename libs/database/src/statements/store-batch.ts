import type { Pointer } from '#domain/pointer.js';
import type { Pool } from '../database.js';
import { statement } from '../statement.js';
import { leasing, type LeasedDelivery, type LeaseTerms } from './leases.js';
import { changingLines } from './ordering.js';
import { routingVersion, type StoredOffset } from './routing.js';
import { toMs } from './sql.js';

export interface NewEvent {
  /** Its place in the batch, from 1. */
  number: number;
  workspace: string;
  id: string;
  type: string;
  orderingKey: string | undefined;
  occurredAtMs: number;
  digest: string;
  /** JSON: subscribed endpoints that get no delivery, each with the reason. */
  skipped: string | undefined;
  data: Buffer;
  /** While tracing is on, every event has one. */
  traceparent?: string;
}

export interface NewDelivery {
  id: string;
  event: NewEvent;
  bytes: number;
  endpoint: string;
  partition: number;
  epoch: number;
  isOrdered: boolean;
  /** Whether to lease it as it is stored, if the batch's terms allow. */
  wantsLease: boolean;
}

export interface NewRejection {
  id: string;
  topic: string;
  partition: number;
  offset: number;
  timestamp: number;
  key: Buffer | null;
  reason: string;
  message: string;
  workspace?: string;
  eventId?: string;
  type?: string;
  body: Buffer | null;
  isTruncated: boolean;
  source?: string;
  /** JSON. */
  headers?: string;
}

export interface RoutedBatch {
  /** The version of each scope that the routing relied on. */
  versions: { id: string; version: number }[];
  /** Whose offsets these are, if not the events topic's. */
  sourceId?: string;
  /** `expected` is the offset that the router last saw stored. */
  offsets: (StoredOffset & { expected: number })[];
  events: NewEvent[];
  deliveries: NewDelivery[];
  rejections: NewRejection[];
}

export interface Stored {
  kind: 'stored';
  arrivedAtMs: number;
  /** Of the events, in their order. */
  seqs: number[];
  /** The endpoints that met the lease's terms. One that is held has no epoch. */
  allowed: Record<string, [leaseMs: number, epoch: number | null]> | null;
  /** Ordered deliveries that are first in their lines. */
  heads: Pointer[];
}

export type StoreResult =
  | Stored
  | { kind: 'stale'; scopes: string[] }
  /** The database is further back than it was: it has been restored. */
  | { kind: 'rewound' }
  /** Some id is in use, by the same event or by another. */
  | { kind: 'taken' };

type Row = Omit<Stored, 'kind' | 'heads'> & { stale: string[]; rewound: boolean };

const store = statement<RoutedBatch & { lease?: LeaseTerms }, Row>('store-batch', (given) => {
  const cached = given.table('cached', ({ versions }) => versions, { id: 'text', version: 'bigint' });
  // prettier-ignore
  const moved = given.table('moved', ({ offsets }) => offsets, {
    topic: 'text', partition: 'int', expected: 'bigint', nextOffset: 'bigint', timestamp: 'bigint',
  });
  // prettier-ignore
  const event = given.table('event', ({ events }) => events, {
    workspace: 'text', id: 'text', type: 'text', orderingKey: 'text', occurredAtMs: 'timestamptz', digest: 'text',
    skipped: 'json',
  });
  const sourceId = given.value('text', (batch) => batch.sourceId ?? '');
  const eventCount = given.value('int', ({ events }) => events.length);
  // One value rather than a column, so that it is a single null while tracing is off.
  const traceparents = given.value('jsonb', ({ events }) =>
    events[0]?.traceparent ? JSON.stringify(events.map(({ traceparent }) => traceparent)) : null,
  );
  const delivery = given.table(
    'delivery',
    ({ deliveries }) => deliveries,
    { id: 'text', bytes: 'int', endpoint: 'text', epoch: 'int', isOrdered: 'boolean', wantsLease: 'boolean' },
    {
      eventNumber: ['int', ({ event }) => event.number],
      eventId: ['text', ({ event }) => event.id],
      type: ['text', ({ event }) => event.type],
      orderingKey: ['text', ({ event }) => event.orderingKey],
    },
  );
  const { allowed, endpoints, token, since, until, openEpoch } = leasing(given, ({ lease }) => lease);
  // prettier-ignore
  const rejection = given.table('rejection', ({ rejections }) => rejections, {
    id: 'text', topic: 'text', partition: 'int', offset: 'bigint', timestamp: 'bigint', key: 'bytea', reason: 'text',
    message: 'text', workspace: 'text', eventId: 'text', type: 'text', body: 'bytea', isTruncated: 'boolean',
    source: 'text', headers: 'json',
  });
  // Last, or pg would copy the bodies again to make room for what follows them.
  const body = given.table('body', ({ events }) => events, { occurredAtMs: 'timestamptz', data: 'bytea' });

  return `
    with checked as materialized (
      select
        array(select id from ${cached} where cached.version <> ${routingVersion('cached.id')}) as stale,
        exists (
          select from ${moved} where expected > coalesce((
            select next_offset from hookrail.topic_offsets
            where source_id = ${sourceId} and topic = moved.topic and partition = moved.partition
          ), 0)
        ) as rewound
    ),
    go as materialized (
      select date_trunc('milliseconds', now()) as arrived_at,
        array(select nextval('hookrail.event_seq') from generate_series(1, ${eventCount})) as seqs
      from checked where stale = '{}' and not rewound
    ),
    offsets as (
      insert into hookrail.topic_offsets
      select topic, partition, "nextOffset", timestamp, ${sourceId} from go, ${moved}
      on conflict (source_id, topic, partition) do update
      set next_offset = excluded.next_offset, record_time_ms = excluded.record_time_ms
    ),
    events as (
      insert into hookrail.events
        (seq, created_at, occurred_at, workspace_id, id, type, ordering_key, digest, skipped)
      select seqs[ordinal], arrived_at, "occurredAtMs", workspace, id, type, "orderingKey", digest, skipped
      from go, ${event}
      returning 1
    ),
    bodies as (
      insert into hookrail.event_bodies (event_seq, created_at, occurred_at, data, traceparent)
      select seqs[ordinal], arrived_at, "occurredAtMs", convert_from(data, 'UTF8'), ${traceparents} ->> (ordinal - 1)
      from go, ${body}
    ),
    ${allowed},
    deliveries as (
      insert into hookrail.open_deliveries
        (id, event_seq, position, created_at, due_at, event_id, type, ordering_key, body_bytes, endpoint_id, epoch,
          is_ordered, lease_token, leased_at, leased_until)
      select id, seqs["eventNumber"], seqs["eventNumber"], arrived_at, case when not "isOrdered" then arrived_at end,
        "eventId", type, "orderingKey", bytes, endpoint, epoch, "isOrdered",
        case when is_leased then ${token} end, case when is_leased then ${since} end,
        case when is_leased then ${until('endpoint')} end
      from go, (select *, "wantsLease" and ${openEpoch('endpoint')} = epoch as is_leased from ${delivery} offset 0) new
    ),
    rejections as (
      insert into hookrail.rejected_events (id, topic, partition, record_offset, record_time_ms, record_key,
        reason, message, workspace_id, event_id, type, body, is_truncated, source, headers)
      select id, topic, partition, "offset", timestamp, key, reason, message, workspace, "eventId", type, body,
        "isTruncated", source, headers
      from go, ${rejection}
      on conflict (id) do nothing
    )
    -- Counting the events inserts them first, so that a known id fails on their key and not on a delivery's.
    select stale, rewound, ${toMs('arrived_at')} as "arrivedAtMs", to_json(seqs) as seqs, ${endpoints} as allowed,
      (select count(*) from events)
    from checked left join go on true`;
});

/**
 * Stores events, deliveries, rejections and offsets together, unless what they were routed by has changed.
 * `lease` is asked once no lock is left to wait for.
 */
export async function storeBatch(
  pool: Pool,
  batch: RoutedBatch,
  lease: () => LeaseTerms | undefined,
): Promise<StoreResult> {
  try {
    const lines = batch.deliveries
      .filter(({ isOrdered }) => isOrdered)
      .map(({ endpoint, event }) => ({ endpoint, orderingKey: event.orderingKey }));
    const [rows, heads] = await changingLines(pool, lines, (database) =>
      store(database, { ...batch, lease: lease() }),
    );
    const { stale, rewound, ...stored } = rows[0]!;
    // First, since a deleted source takes its offsets with it.
    if (stale.length > 0) return { kind: 'stale', scopes: stale };
    return rewound ? { kind: 'rewound' } : { kind: 'stored', ...stored, heads };
  } catch (error) {
    // Repeats are rare, and passing over them with "on conflict" would cost every event a second look.
    if ((error as { constraint?: string }).constraint === 'events_pkey') return { kind: 'taken' };
    throw error;
  }
}

/** A delivery that wanted a lease as it was stored, if it got one. */
export function asLeased(
  { id, event, endpoint, epoch }: NewDelivery,
  stored: Stored,
): LeasedDelivery | undefined {
  if (stored.allowed?.[endpoint]?.[1] !== epoch) return undefined;
  return {
    id,
    eventSeq: stored.seqs[event.number - 1]!,
    createdAtMs: stored.arrivedAtMs,
    eventId: event.id,
    type: event.type,
    orderingKey: event.orderingKey ?? null,
    isTest: false,
    isOrdered: false,
    attemptCount: 0,
    resendCount: 0,
    cycleFailures: 0,
    cycleStartedMs: null,
    isBackground: false,
    retryDueAtMs: null,
  };
}

export type KnownEvent = Pick<NewEvent, 'workspace' | 'id' | 'type' | 'digest'>;

/** The stored events that have the ids of these. */
export const findKnownEvents = statement<NewEvent[], KnownEvent>('find-known-events', (given) => {
  const asked = given.table('asked', (events) => events, { workspace: 'text', id: 'text' });
  return `
    select asked.workspace, asked.id, known.type, known.digest from ${asked}, lateral (
      select type, digest from hookrail.events where workspace_id = asked.workspace and id = asked.id limit 1
    ) known`;
});
