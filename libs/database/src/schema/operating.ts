import { NAME, TIME } from './columns.js';

/** The operator's switch, and the record of what was done on request. */
export const operatingTables = `
-- One row. A pause stops every endpoint's clock at once, without a write to any of them.
create table hookrail.sending (
  id integer primary key check (id = 1),
  paused_since ${TIME},
  -- The length of all pauses that have ended.
  paused_ms bigint not null default 0
);
insert into hookrail.sending (id) values (1);

-- The same, with the pause that is running.
create function hookrail.paused_ms_so_far() returns bigint language sql stable as $$
  select paused_ms + greatest(0, extract(epoch from now() - paused_since) * 1000)::bigint
  from hookrail.sending where id = 1
$$;

-- Keeps out the responses that arrive after an event's bodies were erased.
create table hookrail.erased_events (
  event_seq bigint primary key,
  created_at ${TIME} not null default now()
);

-- It has no foreign keys, since an entry outlives its actor and its workspace.
create table hookrail.audit_entries (
  seq bigint primary key generated always as identity,
  created_at ${TIME} not null default now(),
  actor_type text not null,
  actor_id ${NAME} not null,
  actor_name text,
  workspace_id ${NAME},
  operation text not null,
  targets text[] not null,
  fields text[] not null,
  -- An entry is written before its change is made, and confirmed after.
  is_confirmed boolean not null
);
create index on hookrail.audit_entries (created_at, seq);
create index on hookrail.audit_entries (workspace_id, created_at, seq);
create index on hookrail.audit_entries (actor_id, created_at, seq);
`;
