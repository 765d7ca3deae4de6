import { NAME, TIME } from './columns.js';

/** What was published. `created_at` is always the time at which the event arrived. */
export const eventTables = `
-- How far each partition has been routed, written along with its events.
create table hookrail.topic_offsets (
  topic ${NAME} not null,
  partition integer not null,
  next_offset bigint not null,
  record_time_ms bigint not null,
  -- Empty for the events topic.
  source_id ${NAME} not null,
  primary key (source_id, topic, partition)
) with (fillfactor = 20);

-- Numbers events in publishing order.
create sequence hookrail.event_seq;

-- Not partitioned: an id is unique for as long as the log is kept, and a partition's index cannot say that.
create table hookrail.events (
  seq bigint not null,
  created_at ${TIME} not null,
  occurred_at ${TIME} not null,
  workspace_id ${NAME} not null,
  id ${NAME} not null,
  type ${NAME} not null,
  ordering_key ${NAME},
  digest ${NAME} not null,
  -- Subscribed endpoints that got no delivery, each with the reason.
  skipped json,
  primary key (workspace_id, id)
);
create index on hookrail.events (workspace_id, created_at, seq);

-- A test delivery has a body here, and no event.
create table hookrail.event_bodies (
  event_seq bigint not null,
  created_at ${TIME} not null,
  occurred_at ${TIME} not null,
  data text not null,
  -- The span that routed the event. Null while tracing is off.
  traceparent text,
  primary key (event_seq, created_at)
) partition by range (created_at);

do $$ begin
  alter table hookrail.event_bodies alter data set compression lz4;
exception when feature_not_supported then null;
end $$;

create table hookrail.rejected_events (
  id ${NAME} primary key,
  seq bigint not null generated always as identity,
  created_at ${TIME} not null default now(),
  topic text not null,
  partition integer not null,
  record_offset bigint not null,
  record_time_ms bigint not null,
  record_key bytea,
  reason ${NAME} not null,
  message text not null,
  workspace_id ${NAME},
  event_id ${NAME},
  type ${NAME},
  -- Null for a record with no value, and once erased.
  body bytea,
  -- The source that read it, and what that needs to read it again. The headers are erased with the body.
  source ${NAME},
  headers json,
  is_truncated boolean not null,
  -- Whether it has been copied to the rejected topic.
  is_announced boolean not null default false,
  replayed_at ${TIME}
);
create index on hookrail.rejected_events (created_at, seq);
create index on hookrail.rejected_events (reason, created_at, seq);
create index on hookrail.rejected_events (workspace_id, created_at, seq);
create index on hookrail.rejected_events (event_id, created_at, seq);
create index on hookrail.rejected_events (seq) where not is_announced;
create index on hookrail.rejected_events (created_at) where body is not null or record_key is not null or headers is not null;
`;
