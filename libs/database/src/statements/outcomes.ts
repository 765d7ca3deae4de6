import type { AttemptErrorCode } from '#domain/states.js';
import type { Queryable } from '../database.js';
import { NO_LEASE } from './leases.js';
import { columns, fromMs, toMs } from './sql.js';

export interface Attempt {
  deliveryId: string;
  createdAtMs: number;
  number: number;
  startedAtMs: number;
  durationMs: number;
  responseStatus: number | null;
  /** JSON. */
  responseHeaders: string | null;
  responseBody: string | null;
  errorCode: AttemptErrorCode | null;
  errorMessage: string | null;
}

export interface Transitions {
  finish: Record<string, [token: number, status: 'SUCCEEDED' | 'FAILED']>;
  retry: Record<string, [token: number, leftMs: number, cycleStartedMs: number]>;
}

/** SQL that writes the log rows of deliveries that were just deleted from the open ones. */
export const logFinished = (source: string, status: string, attemptCount: string): string => `
  insert into hookrail.finished_deliveries (id, endpoint_id, event_seq, event_id, type, ordering_key, is_test,
    resend_count, created_at, finished_at, status, attempt_count)
  select id, endpoint_id, event_seq, event_id, type, ordering_key, is_test,
    resend_count, created_at, now(), ${status}, ${attemptCount}
  from ${source}`;

// Each row's own values are looked up in JSON rather than joined, which leaves the planner one choice.
const text = `
  with finished as (
    delete from hookrail.open_deliveries
    where id = any(array(select jsonb_object_keys($1))) and lease_token = ($1 -> id -> 0)::bigint
    returning *
  ),
  logged as (${logFinished('finished', '$1 -> id ->> 1', 'attempt_count + 1')}),
  retrying as (
    update hookrail.open_deliveries
    set ${NO_LEASE}, attempt_count = attempt_count + 1, cycle_failures = cycle_failures + 1,
      cycle_started_ms = ($2 -> id -> 2)::bigint,
      due_at = statement_timestamp() + (($2 -> id -> 1)::bigint + 1) * interval '1 ms'
    where id = any(array(select jsonb_object_keys($2))) and lease_token = ($2 -> id -> 0)::bigint
    returning id, due_at
  ),
  outcome as materialized (
    select * from unnest($3::text[], $4::float8[], $5::int[], $6::float8[], $7::int[], $8::smallint[], $9::json[],
      $10::text[], $11::text[], $12::text[])
      outcome (id, created_ms, number, started_ms, duration_ms, status, headers, body, error_code, error_message)
  ),
  attempts as (
    insert into hookrail.attempts as known (delivery_id, number, created_at, started_at, duration_ms,
      response_status, response_headers, error_code, error_message)
    select id, number, ${fromMs('created_ms')}, ${fromMs('started_ms')}, duration_ms,
      status, headers, error_code, error_message
    from outcome
    -- A late outcome takes the place of "unknown".
    on conflict (delivery_id, number, created_at) do update
    set started_at = excluded.started_at, duration_ms = excluded.duration_ms,
      response_status = excluded.response_status, response_headers = excluded.response_headers,
      error_code = excluded.error_code, error_message = excluded.error_message
  ),
  bodies as (
    insert into hookrail.response_bodies (delivery_id, number, created_at, body)
    select id, number, ${fromMs('created_ms')}, body from outcome where body <> ''
    on conflict do nothing
  )
  select
    (select coalesce(json_agg(id), '[]') from jsonb_object_keys($1) id where id not in (select id from finished))
      as unfinished,
    (select coalesce(json_object_agg(id, ${toMs('due_at')}), '{}') from retrying) as "dueAt"`;

export interface Applied {
  /** Deliveries that were to finish, but whose lease had been lost. */
  unfinished: string[];
  /** When each delivery that will be retried is due. */
  dueAt: Record<string, number>;
}

/** Logs every attempt, and moves on those deliveries whose lease still holds. */
export async function recordOutcomes(
  database: Queryable,
  attempts: Attempt[],
  next: Transitions,
): Promise<Applied> {
  const { rows } = await database.query<Applied>({
    name: 'record-outcomes',
    text,
    // prettier-ignore
    values: [
      JSON.stringify(next.finish), JSON.stringify(next.retry),
      ...columns(attempts, 'deliveryId', 'createdAtMs', 'number', 'startedAtMs', 'durationMs', 'responseStatus',
        'responseHeaders', 'responseBody', 'errorCode', 'errorMessage'),
    ],
  });
  return rows[0]!;
}
