import { NAME, TIME } from './columns.js';

/**
 * A delivery is in exactly one of two tables: a small one while it is open, and the log once it has
 * finished. `created_at` is the arrival of its event, in every table here.
 */
export const deliveryTables = `
create table hookrail.open_deliveries (
  event_seq bigint not null,
  created_at ${TIME} not null,
  -- Null while it waits behind another delivery of its ordering key.
  due_at ${TIME},
  -- Its place in line, from the events' sequence. A resend takes a new one.
  position bigint not null,
  -- No index covers the lease, so that taking it writes no index entry.
  lease_token bigint,
  leased_at ${TIME},
  leased_until ${TIME},
  -- The cycle's first attempt, on the endpoint's own clock.
  cycle_started_ms bigint,
  cycle_failures integer not null default 0,
  attempt_count integer not null default 0,
  resend_count integer not null default 0,
  epoch integer not null,
  body_bytes integer not null,
  is_test boolean not null default false,
  -- Whether it stands in its ordering key's line.
  is_ordered boolean not null default false,
  -- Queued by a job, so it gives way to live traffic.
  is_background boolean not null default false,
  id ${NAME} primary key,
  endpoint_id ${NAME} not null,
  event_id ${NAME} not null,
  type ${NAME} not null,
  ordering_key ${NAME}
) with (
  fillfactor = 50,
  -- Giving pages back needs a lock that would stall deliveries.
  vacuum_truncate = false,
  autovacuum_vacuum_scale_factor = 0.05,
  autovacuum_vacuum_threshold = 5000,
  autovacuum_vacuum_cost_delay = 0
);
create index on hookrail.open_deliveries (endpoint_id, due_at, position);
-- For listing. A delivery that is due since it arrived is in the same order in the index above.
create index on hookrail.open_deliveries (endpoint_id, created_at, event_seq)
  where due_at is distinct from created_at;
create index on hookrail.open_deliveries (endpoint_id) where is_test;
create index on hookrail.open_deliveries (endpoint_id, ordering_key, is_ordered, (due_at is null), position)
  where ordering_key is not null;

create table hookrail.finished_deliveries (
  event_seq bigint not null,
  created_at ${TIME} not null,
  finished_at ${TIME} not null,
  -- A successful attempt is kept here rather than among the attempts, which saves most deliveries a row.
  started_at ${TIME},
  duration_ms integer,
  attempt_count integer not null,
  resend_count integer not null,
  response_status smallint,
  is_test boolean not null,
  id ${NAME} not null,
  endpoint_id ${NAME} not null,
  status ${NAME} not null,
  event_id ${NAME} not null,
  type ${NAME} not null,
  ordering_key ${NAME},
  response_headers json,
  stock_body text,
  -- Whether the body sent was the data alone. Null otherwise, which takes no room.
  is_raw boolean,
  primary key (id, created_at)
) partition by range (created_at);
-- Each index costs every delivery. A workspace's log is its endpoints' logs merged, and an event's
-- deliveries are found by its arrival time.
create index on hookrail.finished_deliveries (endpoint_id, status, created_at, event_seq);
create index on hookrail.finished_deliveries (endpoint_id, type, created_at, event_seq);
create index on hookrail.finished_deliveries (endpoint_id, ordering_key, created_at, event_seq)
  where ordering_key is not null;

create table hookrail.attempts (
  created_at ${TIME} not null,
  started_at ${TIME} not null,
  number integer not null,
  -- Null when the outcome is unknown.
  duration_ms integer,
  response_status smallint,
  delivery_id ${NAME} not null,
  response_headers json,
  stock_body text,
  error_code text,
  error_message text,
  is_raw boolean,
  primary key (delivery_id, number, created_at)
) partition by range (created_at);

-- Apart from the attempts, since bodies go sooner. A stock body, such as "ok" or none at all,
-- holds nothing to erase and stays with its attempt.
create table hookrail.response_bodies (
  created_at ${TIME} not null,
  number integer not null,
  delivery_id ${NAME} not null,
  body text not null,
  primary key (delivery_id, number, created_at)
) partition by range (created_at);
`;
