import type { AttemptErrorCode } from '#domain/states.js';
import { statement, type Parameters } from '../statement.js';
import { NO_LEASE, isStillLeased, type LeasedDelivery } from './leases.js';
import { fromMs, isErased, toMs } from './sql.js';

/** An attempt, beside the delivery as it was leased. */
export interface Attempt extends Pick<
  LeasedDelivery,
  'id' | 'eventSeq' | 'createdAtMs' | 'eventId' | 'type' | 'orderingKey' | 'isTest' | 'resendCount'
> {
  endpoint: string;
  token: number;
  number: number;
  startedAtMs: number;
  durationMs: number;
  status: number | null;
  /** JSON. */
  headers: string | null;
  /** A response's body is in one of these two. */
  stockBody: string | null;
  body: string | null;
  errorCode: AttemptErrorCode | null;
  errorMessage: string | null;
  isRaw: boolean;
}

/** SQL that deletes the open deliveries whose lease these attempts still hold. */
const deleteLeased = <Input>(given: Parameters<Input>, read: (input: Input) => Attempt[]): string =>
  `delete from hookrail.open_deliveries where ${isStillLeased(given, read)}`;

/** SQL for `is_raw`. It lists the raw attempts, so that the others cost nothing. */
function isRaw<Input extends { attempts: Attempt[] }>(given: Parameters<Input>): string {
  const keys = given.array('text', ({ attempts }) =>
    attempts.filter((attempt) => attempt.isRaw).map(({ id, number }) => `${id} ${number}`),
  );
  return `case when cardinality(${keys}) > 0 and id || ' ' || number in (select unnest(${keys})) then true end`;
}

/** SQL that stores the response bodies of the attempts that have one and meet the condition. */
function logBodies<Input extends { attempts: Attempt[] }>(
  given: Parameters<Input>,
  condition: string,
): string {
  const withBody = ({ attempts }: Input) => attempts.filter(({ body }) => body !== null);
  // prettier-ignore
  const response = given.table('response', withBody, {
    id: 'text', number: 'int', createdAtMs: 'timestamptz', eventSeq: 'bigint', body: 'text',
  });
  return `
    insert into hookrail.response_bodies (delivery_id, number, created_at, body)
    select id, number, "createdAtMs", body from ${response} where ${condition}
    on conflict do nothing`;
}

export interface Successes {
  attempts: Attempt[];
  /** Each endpoint's latest real success. One that is not `exact` is noted at most once a minute. */
  latest: Record<string, [endedAtMs: number, exact: boolean]>;
}

/**
 * Finishes deliveries that succeeded. Returns those whose lease was lost, for which it writes nothing.
 * Where it clears `failing_since`, a trigger queues the notification.
 */
export const recordSuccesses = statement<Successes, { id: string }>('record-successes', (given) => {
  const latest = given.value('jsonb', (successes) => JSON.stringify(successes.latest));
  const endedAt = fromMs(`(${latest} -> endpoint_id -> 0)::float8`);
  // prettier-ignore
  const attempt = given.table('attempt', ({ attempts }) => attempts, {
    id: 'text', endpoint: 'text', eventSeq: 'bigint', eventId: 'text', type: 'text', orderingKey: 'text',
    isTest: 'boolean', resendCount: 'int', createdAtMs: 'timestamptz', number: 'int', startedAtMs: 'timestamptz',
    durationMs: 'int', status: 'int', headers: 'json', stockBody: 'text',
  });
  const count = given.value('int', ({ attempts }) => attempts.length);
  const isApplied = `((select count(*) from finished) = ${count} or id in (select id from finished))`;
  return `
    with recovered as (
      update hookrail.endpoint_health
      set last_success_at = greatest(last_success_at, ${endedAt}), failing_since = null, failing_clock_ms = null
      where endpoint_id = any(array(select jsonb_object_keys(${latest}))) and (
        failing_since is not null or (${latest} -> endpoint_id -> 1)::boolean
        or (last_success_at > now() - interval '1 minute') is not true
      )
      returning 1
    ),
    -- Reading "recovered" takes the endpoints' locks before the deliveries'.
    finished as (${deleteLeased(given, ({ attempts }) => attempts)} and (select count(*) from recovered) >= 0 returning id),
    logged as (
      insert into hookrail.finished_deliveries (id, endpoint_id, event_seq, event_id, type, ordering_key, is_test,
        resend_count, created_at, finished_at, status, attempt_count, started_at, duration_ms, response_status,
        response_headers, stock_body, is_raw)
      select id, endpoint, "eventSeq", "eventId", type, "orderingKey", "isTest",
        "resendCount", "createdAtMs", now(), 'SUCCEEDED', number, "startedAtMs", "durationMs", status,
        headers, "stockBody", ${isRaw(given)}
      from ${attempt} where ${isApplied}
    ),
    bodies as (${logBodies(given, isApplied)})
    select id from ${attempt} where (select count(*) from finished) < ${count} and not ${isApplied}`;
});

/** SQL that writes the log rows of deliveries that were just deleted from the open ones, with no success. */
export const logUnsuccessful = (source: string, status: 'FAILED' | 'CANCELLED'): string => `
  insert into hookrail.finished_deliveries (id, endpoint_id, event_seq, event_id, type, ordering_key, is_test,
    resend_count, created_at, finished_at, status, attempt_count)
  select id, endpoint_id, event_seq, event_id, type, ordering_key, is_test,
    resend_count, created_at, now(), '${status}', attempt_count + (lease_token is not null)::int
  from ${source}`;

export interface OtherOutcomes {
  /** All of them are logged, whether or not their lease still holds. */
  attempts: Attempt[];
  exhausted: Attempt[];
  retries: Record<string, [token: number, leftMs: number, cycleStartedMs: number]>;
}

/** A delivery whose lease held: when it is due again, or null if it has failed for good. */
export interface Moved {
  id: string;
  dueAt: number | null;
}

/** Logs failures and late outcomes, and moves on the deliveries whose lease still holds. */
export const recordOtherOutcomes = statement<OtherOutcomes, Moved>('record-other-outcomes', (given) => {
  // prettier-ignore
  const attempt = given.table('attempt', ({ attempts }) => attempts, {
    id: 'text', number: 'int', createdAtMs: 'timestamptz', startedAtMs: 'timestamptz', durationMs: 'int',
    status: 'int', headers: 'json', stockBody: 'text', errorCode: 'text', errorMessage: 'text',
  });
  const retries = given.value('jsonb', (outcomes) => JSON.stringify(outcomes.retries));
  return `
    with failed as (${deleteLeased(given, ({ exhausted }) => exhausted)} returning *),
    logged as (${logUnsuccessful('failed', 'FAILED')}),
    retrying as (
      update hookrail.open_deliveries
      set ${NO_LEASE}, attempt_count = attempt_count + 1, cycle_failures = cycle_failures + 1,
        cycle_started_ms = (${retries} -> id -> 2)::bigint,
        due_at = statement_timestamp() + ((${retries} -> id -> 1)::bigint + 1) * interval '1 ms'
      where id = any(array(select jsonb_object_keys(${retries}))) and lease_token = (${retries} -> id -> 0)::bigint
      returning id, due_at
    ),
    attempts as (
      insert into hookrail.attempts (delivery_id, number, created_at, started_at, duration_ms,
        response_status, response_headers, stock_body, error_code, error_message, is_raw)
      select id, number, "createdAtMs", "startedAtMs", "durationMs",
        status, headers, "stockBody", "errorCode", "errorMessage", ${isRaw(given)}
      from ${attempt}
      -- A late outcome takes the place of "unknown".
      on conflict (delivery_id, number, created_at) do update
      set started_at = excluded.started_at, duration_ms = excluded.duration_ms,
        response_status = excluded.response_status, response_headers = excluded.response_headers,
        stock_body = excluded.stock_body, error_code = excluded.error_code, error_message = excluded.error_message,
        is_raw = excluded.is_raw
    ),
    bodies as (${logBodies(given, `not ${isErased('"eventSeq"')}`)})
    select id, ${toMs('due_at')} as "dueAt" from retrying union all select id, null from failed`;
});
