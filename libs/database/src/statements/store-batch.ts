import type { Queryable } from '../database.js';
import { routingVersion, type StoredOffset } from './routing.js';
import { columns, fromMs, packed, toMs } from './sql.js';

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
}

export interface RoutedBatch {
  /** The version of each scope that the routing relied on. */
  versions: Map<string, number>;
  /** `expected` is the offset that the router last saw stored. */
  offsets: (StoredOffset & { expected: number })[];
  events: NewEvent[];
  deliveries: NewDelivery[];
  rejections: NewRejection[];
}

export type StoreResult =
  /** `repeats` numbers the events that were there already, and so made no deliveries. */
  | { kind: 'stored'; arrivedAtMs: number; repeats: number[] }
  | { kind: 'stale'; scopes: string[] }
  /** The database is further back than it was: it has been restored. */
  | { kind: 'rewound' }
  /** Some id is taken by another event. */
  | { kind: 'conflict' };

const NOT_NULL_VIOLATION = '23502';

const text = `
  with checked as materialized (
    select
      array(
        select cached.scope from unnest($1::text[], $2::bigint[]) cached (scope, version)
        where cached.version <> ${routingVersion('cached.scope')}
      ) as stale,
      exists (
        select from unnest($3::text[], $4::int[], $5::bigint[]) seen (topic, partition, next_offset)
        where seen.next_offset > coalesce((
          select next_offset from hookrail.topic_offsets where topic = seen.topic and partition = seen.partition
        ), 0)
      ) as rewound
  ),
  go as materialized (
    select date_trunc('milliseconds', now()) as arrived_at,
      array(select nextval('hookrail.event_seq') from generate_series(1, cardinality($8::text[]))) as seqs
    from checked where stale = '{}' and not rewound
  ),
  offsets as (
    insert into hookrail.topic_offsets
    select moved.* from go, unnest($3::text[], $4::int[], $6::bigint[], $7::bigint[]) moved
    on conflict (topic, partition) do update
    set next_offset = excluded.next_offset, record_time_ms = excluded.record_time_ms
  ),
  events as (
    insert into hookrail.events as known
      (seq, created_at, occurred_at, workspace_id, id, type, ordering_key, digest, skipped)
    select seqs[number], arrived_at, ${fromMs('occurred_ms')}, workspace, id, type, ordering_key, digest, skipped
    from go, unnest($8::text[], $9::text[], $10::text[], $11::text[], $12::float8[], $13::text[], $14::json[])
      with ordinality event (workspace, id, type, ordering_key, occurred_ms, digest, skipped, number)
    -- A repeat is passed over. Another event under a known id breaks "not null", which undoes the batch.
    on conflict (workspace_id, id) do update set digest = null
    where (known.type, known.digest) <> (excluded.type, excluded.digest)
    returning seq
  ),
  new as materialized (
    select arrived_at, array(
      select case when seq in (select seq from events) then seq end from unnest(seqs) seq
    ) as seqs from go
  ),
  bodies as (
    insert into hookrail.event_bodies (event_seq, created_at, occurred_at, data)
    select seqs[number], arrived_at, ${fromMs('occurred_ms')},
      convert_from(substring($15::bytea from start for length), 'UTF8')
    from new, unnest($12::float8[], $16::int[], $17::int[]) with ordinality body (occurred_ms, start, length, number)
    where seqs[number] is not null
  ),
  deliveries as (
    insert into hookrail.open_deliveries
      (id, event_seq, position, created_at, due_at, event_id, type, ordering_key, body_bytes, endpoint_id, epoch)
    select id, seqs[number], seqs[number], arrived_at, arrived_at, event_id, type, ordering_key, bytes, endpoint, epoch
    from new, unnest($18::text[], $19::int[], $20::text[], $21::text[], $22::text[], $23::int[], $24::text[], $25::int[])
      delivery (id, number, event_id, type, ordering_key, bytes, endpoint, epoch)
    where seqs[number] is not null
    on conflict (id) do nothing
  ),
  rejections as (
    insert into hookrail.rejected_events (id, topic, partition, record_offset, record_time_ms, record_key,
      reason, message, workspace_id, event_id, type, body, is_truncated)
    select rejection.* from go, unnest($26::text[], $27::text[], $28::int[], $29::bigint[], $30::bigint[],
      $31::bytea[], $32::text[], $33::text[], $34::text[], $35::text[], $36::text[], $37::bytea[], $38::boolean[]) rejection
    on conflict (id) do nothing
  )
  select stale, rewound, ${toMs('arrived_at')} as "arrivedAtMs", array_positions(seqs, null) as repeats
  from checked left join new on true`;

/** Stores events, deliveries, rejections and offsets together, unless what they were routed by has changed. */
export async function storeBatch(database: Queryable, batch: RoutedBatch): Promise<StoreResult> {
  const { versions, offsets, events, deliveries, rejections } = batch;
  // prettier-ignore
  const values = [
    [...versions.keys()], [...versions.values()],
    ...columns(offsets, 'topic', 'partition', 'expected', 'nextOffset', 'timestamp'),
    ...columns(events, 'workspace', 'id', 'type', 'orderingKey', 'occurredAtMs', 'digest', 'skipped'),
    ...packed(events.map(({ data }) => data)),
    ...columns(deliveries, 'id', 'eventNumber', 'eventId', 'type', 'orderingKey', 'bytes', 'endpoint', 'epoch'),
    ...columns(rejections, 'id', 'topic', 'partition', 'offset', 'timestamp', 'key', 'reason', 'message',
      'workspace', 'eventId', 'type', 'body', 'isTruncated'),
  ];
  try {
    const { rows } = await database.query<{
      stale: string[];
      rewound: boolean;
      arrivedAtMs: number;
      repeats: number[];
    }>({ name: 'store-batch', text, values });
    const { stale, rewound, arrivedAtMs, repeats } = rows[0]!;
    if (rewound) return { kind: 'rewound' };
    return stale.length > 0 ? { kind: 'stale', scopes: stale } : { kind: 'stored', arrivedAtMs, repeats };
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
