/** Opens deliveries for events that were stored earlier. The caller holds the endpoint's lock. */
import type { JobKind } from '#domain/jobs.js';
import type { Pointer } from '#domain/pointer.js';
import type { Queryable } from '../database.js';
import { promoteHeads } from './ordering.js';
import { AS_POINTER, NOW, asksForOrder, spanOf } from './sql.js';

export interface Arrival {
  eventSeq: number;
  createdAtMs: number;
}

/** The sizes of those bodies that have not expired, which then stay for the deliveries opened on them. */
export async function keepBodies(
  transaction: Queryable,
  events: readonly Arrival[],
  retentionMs: number,
): Promise<Map<number, number>> {
  if (events.length === 0) return new Map();
  const expiry = `statement_timestamp() - $4 * interval '1 ms'`;
  const wanted = `event_seq = any($1) and created_at between $2 and $3 and created_at > ${expiry}`;
  const { rows } = await transaction.query<{ seq: number; bytes: number }>(
    `with expiring as (
       -- Rewriting a row takes it from under a purge that has not seen this transaction.
       update hookrail.event_bodies set occurred_at = occurred_at
       where ${wanted} and created_at <= ${expiry} + interval '1 minute' returning event_seq, data
     )
     select event_seq as seq, octet_length(data) as bytes from expiring union all
     select event_seq, octet_length(data) from hookrail.event_bodies
     where ${wanted} and created_at > ${expiry} + interval '1 minute'`,
    [
      events.map(({ eventSeq }) => eventSeq),
      ...spanOf(events.map(({ createdAtMs }) => createdAtMs)),
      retentionMs,
    ],
  );
  return new Map(rows.map(({ seq, bytes }) => [seq, bytes]));
}

/** A finished delivery that starts a new cycle, or the first delivery of an event to the endpoint. */
export interface Reopening extends Arrival {
  id: string;
  eventId: string;
  type: string;
  orderingKey: string | null;
  bytes: number;
}

/** They join the tail in the order given. Only a catch-up gives them their events' original places. */
export async function reopenDeliveries(
  transaction: Queryable,
  endpoint: string,
  deliveries: readonly Reopening[],
  cause: JobKind | 'resend',
): Promise<Pointer[]> {
  if (deliveries.length === 0) return [];
  const { rows } = await transaction.query<Pointer>(
    `with given as materialized (
       select *, ${cause !== 'catchUp' ? `nextval('hookrail.event_seq')` : '"eventSeq"'} as position
       from json_to_recordset($2) given (
         id text, "eventSeq" bigint, "createdAt" timestamptz, "eventId" text, type text, "orderingKey" text, bytes int
       )
     ), finished as (
       delete from hookrail.finished_deliveries
       where id = any(array(select id from given)) and created_at between $3 and $4 returning *
     ), success as (
       insert into hookrail.attempts
         (delivery_id, number, created_at, started_at, duration_ms, response_status, response_headers, stock_body, is_raw)
       select id, attempt_count, created_at, started_at, duration_ms, response_status, response_headers, stock_body, is_raw
       from finished where started_at is not null
       on conflict do nothing
     ), counts as materialized (
       select jsonb_object_agg(id, jsonb_build_array(attempt_count, resend_count + 1)) as counts from finished
     )
     insert into hookrail.open_deliveries (id, endpoint_id, event_seq, event_id, type, ordering_key, created_at,
       attempt_count, resend_count, body_bytes, position, epoch, is_background, is_ordered, due_at)
     select given.id, $1, "eventSeq", "eventId", type, "orderingKey", "createdAt",
       coalesce((counts -> given.id -> 0)::int, 0), coalesce((counts -> given.id -> 1)::int, 0), bytes, position, epoch,
       ${cause !== 'resend'}, is_ordered, case when not is_ordered then ${NOW} end
     from given, counts, hookrail.endpoints endpoint,
       lateral (select ${asksForOrder('options')} and "orderingKey" is not null as is_ordered) kind
     where endpoint.id = $1
     ${AS_POINTER}`,
    [
      endpoint,
      JSON.stringify(deliveries.map((each) => ({ ...each, createdAt: new Date(each.createdAtMs) }))),
      ...spanOf(deliveries.map(({ createdAtMs }) => createdAtMs)),
    ],
  );
  const waiting = new Set(rows.filter(({ dueAt }) => dueAt === null).map(({ delivery }) => delivery));
  const lines = deliveries
    .filter(({ id }) => waiting.has(id))
    .map(({ orderingKey }) => ({ endpoint, orderingKey }));
  return [...rows.filter(({ dueAt }) => dueAt !== null), ...(await promoteHeads(transaction, lines))];
}

/** Makes retries due now. */
export async function bringForward(transaction: Queryable, ids: string[]): Promise<Pointer[]> {
  if (ids.length === 0) return [];
  const { rows } = await transaction.query<Pointer>(
    `update hookrail.open_deliveries set due_at = ${NOW}, is_background = true where id = any(array(
       select id from hookrail.open_deliveries
       where id = any($1) and coalesce(due_at > statement_timestamp() and lease_token is null, false) for update skip locked
     )) ${AS_POINTER}`,
    [ids],
  );
  return rows;
}
