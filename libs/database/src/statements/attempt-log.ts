import type { AttemptErrorCode } from '#domain/states.js';
import type { Queryable } from '../database.js';
import { columns, isErased, spanOf } from './sql.js';

export interface LoggedAttempt {
  deliveryId: string;
  number: number;
  startedAt: Date;
  durationMs: number | null;
  responseStatus: number | null;
  responseHeaders: Record<string, string> | null;
  responseBody: string | null;
  isErased: boolean;
  errorCode: AttemptErrorCode | null;
  errorMessage: string | null;
  isRaw: boolean;
}

/** The attempts of deliveries, oldest first: all of them, or the `latest` few of each. */
export async function loadAttempts(
  database: Queryable,
  deliveries: readonly { id: string; eventSeq: number; createdAt: Date }[],
  latest?: number,
): Promise<LoggedAttempt[]> {
  if (deliveries.length === 0) return [];
  const times = deliveries.map(({ createdAt }) => createdAt.getTime());
  // The span of times lets the planner leave out the partitions that none of them falls in.
  const of = (id: string) =>
    `${id} = asked.id and created_at = asked.created_at and created_at between $3 and $4`;
  const answer = 'started_at, duration_ms, response_status, response_headers, stock_body, is_raw';
  const { rows } = await database.query<LoggedAttempt>(
    `select asked.id as "deliveryId", number, started_at as "startedAt", duration_ms as "durationMs",
       response_status as "responseStatus", response_headers as "responseHeaders",
       error_code as "errorCode", error_message as "errorMessage", ${isErased('asked.seq')} as "isErased",
       is_raw is true as "isRaw",
       coalesce(stock_body, (
         select body from hookrail.response_bodies where ${of('delivery_id')} and number = attempt.number
       )) as "responseBody"
     from unnest($1::text[], $2::timestamptz[], $6::bigint[]) asked (id, created_at, seq), lateral (
       -- A write that was repeated after its answer was lost leaves a success in both tables.
       select distinct on (number) * from (
         (select number, ${answer}, error_code, error_message from hookrail.attempts
          where ${of('delivery_id')} order by number desc limit $5)
         union all
         select attempt_count, ${answer}, null, null from hookrail.finished_deliveries
         where ${of('id')} and started_at is not null
       ) logged order by number desc limit $5
     ) attempt
     order by number`,
    [...columns(deliveries, 'id', 'createdAt'), ...spanOf(times), latest, ...columns(deliveries, 'eventSeq')],
  );
  return rows;
}
