/** Deliveries that a person asks for. The caller holds the endpoint's lock. */
import type { Pointer } from '#domain/pointer.js';
import type { Queryable } from '../database.js';
import { toMs } from './sql.js';

const AS_POINTER = `
  returning id as delivery, endpoint_id as endpoint, ${toMs('due_at')} as "dueAt", body_bytes as bytes,
    (select partition from hookrail.endpoints where id = endpoint_id) as partition`;

/** Rounding could put it after the lease that follows at once. */
const NOW = `date_trunc('milliseconds', statement_timestamp())`;

/** Opens a finished delivery for a new cycle. Returns nothing, and changes nothing, if its body has expired. */
export async function reopenDelivery(
  transaction: Queryable,
  { id, eventSeq, createdAt }: { id: string; eventSeq: number; createdAt: Date },
  bodyRetentionMs: number,
): Promise<Pointer | undefined> {
  const { rows } = await transaction.query<Pointer>(
    `with body as (
       -- Rewriting the row takes it from under a purge that has not seen this resend.
       update hookrail.event_bodies set occurred_at = occurred_at
       where event_seq = $2 and created_at = $3 and created_at > ${NOW} - $4 * interval '1 ms'
       returning octet_length(data) as bytes
     ), finished as (
       delete from hookrail.finished_deliveries where id = $1 and created_at = $3 and exists (select from body)
       returning *
     ), success as (
       insert into hookrail.attempts
         (delivery_id, number, created_at, started_at, duration_ms, response_status, response_headers, stock_body)
       select id, attempt_count, created_at, started_at, duration_ms, response_status, response_headers, stock_body
       from finished where started_at is not null
       on conflict do nothing
     )
     insert into hookrail.open_deliveries (id, endpoint_id, event_seq, event_id, type, ordering_key, created_at,
       attempt_count, resend_count, body_bytes, due_at, position, epoch)
     select id, endpoint_id, event_seq, event_id, type, ordering_key, created_at,
       attempt_count, resend_count + 1, bytes, ${NOW}, nextval('hookrail.event_seq'),
       (select epoch from hookrail.endpoints where id = endpoint_id)
     from finished, body
     ${AS_POINTER}`,
    [id, eventSeq, createdAt, bodyRetentionMs],
  );
  return rows[0];
}

export interface NewTest {
  id: string;
  endpointId: string;
  eventId: string;
  type: string;
  data: string;
  createdAt: Date;
}

export async function insertTestDelivery(transaction: Queryable, test: NewTest): Promise<Pointer> {
  const { rows } = await transaction.query<Pointer>(
    `with body as (
       insert into hookrail.event_bodies (event_seq, created_at, occurred_at, data)
       values (nextval('hookrail.event_seq'), $6, $6, $5) returning event_seq, octet_length(data) as bytes
     )
     insert into hookrail.open_deliveries
       (id, endpoint_id, event_id, type, created_at, due_at, event_seq, position, body_bytes, epoch, is_test)
     select $1, $2, $3, $4, $6, $6, event_seq, event_seq, bytes, 0, true from body
     ${AS_POINTER}`,
    [test.id, test.endpointId, test.eventId, test.type, test.data, test.createdAt],
  );
  return { ...rows[0]!, isTest: true };
}
