import type { Pointer } from '#domain/pointer.js';
import type { Pool, Queryable } from '../database.js';
import { statement } from '../statement.js';
import { changingLines } from './ordering.js';
import { routingVersion, type StoredOffset } from './routing.js';
import { columns, toMs } from './sql.js';

export interface NewEvent {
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
  /** Its event's place in the batch, from 1. */
  eventNumber: number;
  eventId: string;
  type: string;
  orderingKey: string | undefined;
  bytes: number;
  endpoint: string;
  epoch: number;
  isOrdered: boolean;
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

export type StoreResult =
  /** `repeats` numbers the events that were there already, and so made no deliveries. */
  | { kind: 'stored'; arrivedAtMs: number; repeats: number[]; heads: Pointer[] }
  | { kind: 'stale'; scopes: string[] }
  /** The database is further back than it was: it has been restored. */
  | { kind: 'rewound' }
  /** Some id is taken by another event. */
  | { kind: 'conflict' };

const NOT_NULL_VIOLATION = '23502';

interface Stored {
  stale: string[];
  rewound: boolean;
  arrivedAtMs: number;
  repeats: number[];
}

const store = statement<RoutedBatch, Stored>('store-batch', (given) => {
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
  const body = given.table('body', ({ events }) => events, { occurredAtMs: 'timestamptz', data: 'bytea' });
  // One value rather than a column, so that it is a single null while tracing is off.
  const traceparents = given.value('jsonb', ({ events }) =>
    events[0]?.traceparent ? JSON.stringify(events.map(({ traceparent }) => traceparent)) : null,
  );
  // prettier-ignore
  const delivery = given.table('delivery', ({ deliveries }) => deliveries, {
    id: 'text', eventNumber: 'int', eventId: 'text', type: 'text', orderingKey: 'text', bytes: 'int',
    endpoint: 'text', epoch: 'int', isOrdered: 'boolean',
  });
  // prettier-ignore
  const rejection = given.table('rejection', ({ rejections }) => rejections, {
    id: 'text', topic: 'text', partition: 'int', offset: 'bigint', timestamp: 'bigint', key: 'bytea', reason: 'text',
    message: 'text', workspace: 'text', eventId: 'text', type: 'text', body: 'bytea', isTruncated: 'boolean',
    source: 'text', headers: 'json',
  });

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
      insert into hookrail.events as known
        (seq, created_at, occurred_at, workspace_id, id, type, ordering_key, digest, skipped)
      select seqs[ordinal], arrived_at, "occurredAtMs", workspace, id, type, "orderingKey", digest, skipped
      from go, ${event}
      -- A repeat is passed over. Another event under a known id breaks "not null", which undoes the batch.
      on conflict (workspace_id, id) do update set digest = null
      where (known.type, known.digest) <> (excluded.type, excluded.digest)
      returning seq
    ),
    -- A repeat's number becomes 0 rather than null, which would make each subscript a search.
    new as materialized (
      select arrived_at, array(
        select case when seq in (select seq from events) then seq else 0 end from unnest(seqs) seq
      ) as seqs from go
    ),
    bodies as (
      insert into hookrail.event_bodies (event_seq, created_at, occurred_at, data, traceparent)
      select seqs[ordinal], arrived_at, "occurredAtMs", convert_from(data, 'UTF8'),
        ${traceparents} ->> (ordinal::int - 1)
      from new, ${body} where seqs[ordinal] > 0
    ),
    deliveries as (
      insert into hookrail.open_deliveries
        (id, event_seq, position, created_at, due_at, event_id, type, ordering_key, body_bytes, endpoint_id, epoch,
          is_ordered)
      select id, seqs["eventNumber"], seqs["eventNumber"], arrived_at, case when not "isOrdered" then arrived_at end,
        "eventId", type, "orderingKey", bytes, endpoint, epoch, "isOrdered"
      from new, ${delivery} where seqs["eventNumber"] > 0
    ),
    rejections as (
      insert into hookrail.rejected_events (id, topic, partition, record_offset, record_time_ms, record_key,
        reason, message, workspace_id, event_id, type, body, is_truncated, source, headers)
      select id, topic, partition, "offset", timestamp, key, reason, message, workspace, "eventId", type, body,
        "isTruncated", source, headers
      from go, ${rejection}
      on conflict (id) do nothing
    )
    select stale, rewound, ${toMs('arrived_at')} as "arrivedAtMs", array_positions(seqs, 0) as repeats
    from checked left join new on true`;
});

/** Stores events, deliveries, rejections and offsets together, unless what they were routed by has changed. */
export async function storeBatch(pool: Pool, batch: RoutedBatch): Promise<StoreResult> {
  try {
    const lines = batch.deliveries.filter(({ isOrdered }) => isOrdered);
    const [rows, heads] = await changingLines(pool, lines, (database) => store(database, batch));
    const { stale, rewound, arrivedAtMs, repeats } = rows[0]!;
    // First, since a deleted source takes its offsets with it.
    if (stale.length > 0) return { kind: 'stale', scopes: stale };
    return rewound ? { kind: 'rewound' } : { kind: 'stored', arrivedAtMs, repeats, heads };
  } catch (error) {
    const { code, column } = error as { code?: string; column?: string };
    if (code === NOT_NULL_VIOLATION && column === 'digest') return { kind: 'conflict' };
    throw error;
  }
}

export type KnownEvent = Pick<NewEvent, 'workspace' | 'id' | 'type' | 'digest'>;

/** The stored events that have the ids of these. */
export async function findKnownEvents(database: Queryable, events: NewEvent[]): Promise<KnownEvent[]> {
  const { rows } = await database.query<KnownEvent>(
    `select asked.workspace, asked.id, known.type, known.digest
     from unnest($1::text[], $2::text[]) asked (workspace, id), lateral (
       select type, digest from hookrail.events where workspace_id = asked.workspace and id = asked.id limit 1
     ) known`,
    columns(events, 'workspace', 'id'),
  );
  return rows;
}
