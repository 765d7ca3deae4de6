import { NAME, TIME } from './columns.js';

/** Attempts summed up by the hour in which they started, so that figures need no look at the log. */
export const statsTables = `
create table hookrail.endpoint_hours (
  hour ${TIME} not null,
  succeeded bigint not null,
  failed bigint not null,
  exhausted bigint not null,
  total_ms bigint not null,
  max_ms integer not null,
  has_failures boolean not null generated always as (failed > 0) stored,
  endpoint_id ${NAME} not null references hookrail.endpoints on delete cascade,
  histogram bigint[] not null,
  primary key (endpoint_id, hour)
) with (fillfactor = 70);
-- For retention, and for finding the worst endpoints. No index covers a count, so adding writes no index entry.
create index on hookrail.endpoint_hours (hour);
create index on hookrail.endpoint_hours (hour) where has_failures;

-- The same attempts for the whole system, by the 10 seconds in which a sender saved them.
create table hookrail.system_ticks (
  at ${TIME} primary key,
  succeeded bigint not null,
  failed bigint not null,
  exhausted bigint not null,
  total_ms bigint not null
) with (fillfactor = 70);
`;
