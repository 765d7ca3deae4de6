import type { Figures } from '#domain/attempt-figures.js';
import type { Queryable } from '../database.js';
import { statement } from '../statement.js';
import { fromMs, toMs } from './sql.js';
import { addToTick } from './system-ticks.js';

export interface EndpointHour extends Figures {
  endpoint: string;
  hourMs: number;
}

/**
 * Adds to the stored figures, in sorted order so that two dispatchers cannot deadlock. The system's tick,
 * which all of them share, is written last.
 */
export const addEndpointHours = statement<EndpointHour[], object>(
  'add-endpoint-hours',
  (given) => `
    with added as (
      select * from json_to_recordset(${given.value('json', (hours) => JSON.stringify(hours))}) given (
        endpoint text, "hourMs" bigint, succeeded bigint, failed bigint, exhausted bigint, "totalMs" bigint,
        "maxMs" int, histogram bigint[]
      )
    ), tick as (${addToTick('added')})
    insert into hookrail.endpoint_hours as stored
      (endpoint_id, hour, succeeded, failed, exhausted, total_ms, max_ms, histogram)
    select endpoint, ${fromMs('"hourMs"')}, succeeded, failed, exhausted, "totalMs", "maxMs", histogram
    from added
    -- Only erasing an endpoint conflicts with this lock, and then its figures are not wanted.
    where (select true from hookrail.endpoints where id = endpoint for key share skip locked)
    order by endpoint, "hourMs"
    on conflict (endpoint_id, hour) do update
    set succeeded = stored.succeeded + excluded.succeeded, failed = stored.failed + excluded.failed,
      exhausted = stored.exhausted + excluded.exhausted, total_ms = stored.total_ms + excluded.total_ms,
      max_ms = greatest(stored.max_ms, excluded.max_ms),
      histogram = array(
        select before + more from unnest(stored.histogram, excluded.histogram) with ordinality bucket (before, more, place)
        order by place
      )`,
);

/** Only the hours that had attempts. */
export async function readEndpointHours(
  database: Queryable,
  endpoint: string,
  span: { sinceMs: number; untilMs: number },
): Promise<EndpointHour[]> {
  const { rows } = await database.query<EndpointHour>(
    `select endpoint_id as endpoint, ${toMs('hour')} as "hourMs", succeeded, failed, exhausted,
       total_ms as "totalMs", max_ms as "maxMs", to_json(histogram) as histogram
     from hookrail.endpoint_hours where endpoint_id = $1 and hour >= $2 and hour < $3`,
    [endpoint, new Date(span.sinceMs), new Date(span.untilMs)],
  );
  return rows;
}
