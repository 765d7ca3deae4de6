import type { Queryable } from '#database/database.js';
import type { LoggedDelivery } from '../ledger.js';

/** The deliveries of these endpoints, each with its attempts in order. An event's id is its place in the ledger. */
export async function readLog(database: Queryable, endpoints: Iterable<string>): Promise<LoggedDelivery[]> {
  const startedAt = '(extract(epoch from started_at) * 1000)::float8 as "startedAt"';
  const pages: LoggedDelivery[][] = [];
  for (const endpoint of endpoints) {
    const { rows } = await database.query<LoggedDelivery>(
      `select id, event_id::int as event, status, to_json(array(
         select attempt from (
           select number, ${startedAt}, response_status as status, error_code as "errorCode"
           from hookrail.attempts
           where delivery_id = delivery.id and created_at = delivery.created_at
             and (number = delivery.attempt_count and delivery.started_at is not null) is false
           union all
           select delivery.attempt_count, ${startedAt}, delivery.response_status, null where started_at is not null
         ) attempt order by number
       )) as attempts
       from (
         select id, endpoint_id, event_id, created_at, attempt_count, status, started_at, response_status
         from hookrail.finished_deliveries
         union all
         select id, endpoint_id, event_id, created_at, attempt_count, 'OPEN', null, null from hookrail.open_deliveries
       ) delivery where endpoint_id = $1`,
      [endpoint],
    );
    pages.push(rows.map(({ id, event, status, attempts }) => ({ id, event, endpoint, status, attempts })));
  }
  return pages.flat();
}
