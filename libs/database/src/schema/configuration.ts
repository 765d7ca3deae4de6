import { NAME, TIME } from './columns.js';

/** What operators and customers set up. */
export const configurationTables = `
create table hookrail.event_types (
  name ${NAME} primary key,
  description text not null,
  -- JSON as text, since it is sent byte for byte.
  example text not null,
  schema text,
  created_at ${TIME} not null default now(),
  updated_at ${TIME} not null default now()
);

-- The built-in policies have no row.
create table hookrail.policies (
  name ${NAME} primary key,
  definition jsonb not null,
  created_at ${TIME} not null default now(),
  updated_at ${TIME} not null default now()
);

create table hookrail.signature_profiles (
  name ${NAME} primary key,
  definition jsonb not null,
  created_at ${TIME} not null default now(),
  updated_at ${TIME} not null default now()
);

create table hookrail.workspaces (
  id ${NAME} primary key,
  name text not null,
  members jsonb not null,
  status text not null check (status in ('ACTIVE', 'SUSPENDED')),
  policy ${NAME} not null,
  locale text not null,
  endpoint_limit integer not null,
  created_at ${TIME} not null default now(),
  updated_at ${TIME} not null default now(),
  -- A deleted workspace keeps a bare row, so that its later events are not stored.
  deleted_at ${TIME},
  is_being_erased boolean not null default false
);
create index on hookrail.workspaces (created_at, id);
create index on hookrail.workspaces (id) where is_being_erased;

-- A row for each partition of the deliveries topic. Its owner raises the epoch, which fences the one before.
create table hookrail.delivery_partitions (
  partition integer primary key,
  epoch bigint not null default 0
);

-- Deals new endpoints out to the partitions in turn.
create sequence hookrail.endpoint_turn;

create table hookrail.endpoints (
  id ${NAME} primary key,
  workspace_id ${NAME} not null references hookrail.workspaces deferrable initially deferred,
  -- Without its userinfo, which is among the sealed credentials.
  url text not null,
  description text not null,
  event_types text[] not null,
  credentials bytea not null,
  status text not null check (status in ('ACTIVE', 'PAUSED', 'DISABLED_FAILING')),
  -- In place of the workspace's policy.
  policy ${NAME},
  options jsonb not null default '{}',
  signature_profile ${NAME} references hookrail.signature_profiles
    generated always as (case when deleted_at is null then options ->> 'signatureProfile' end) stored,
  created_at ${TIME} not null default now(),
  updated_at ${TIME} not null default now(),
  deleted_at ${TIME},

  -- Triggers keep the rest.
  partition integer not null default -1,
  version bigint not null default 0,
  -- Disabling and deleting raise it. Deliveries of an older epoch are never sent.
  epoch integer not null default 0,
  -- Set while deliveries of an older epoch may be left to cancel.
  epoch_raised_at ${TIME},
  -- Events that came during a disabling, and that no catch-up has brought, arrived after this.
  missed_since ${TIME},
  -- Held means paused, or in a suspended workspace. Windows run on a clock that stops while held.
  held_since ${TIME},
  -- How long all sending had been paused when the hold began, so that time under both is counted once.
  paused_ms_at_hold bigint,
  held_ms bigint not null default 0
);
create index on hookrail.endpoints (workspace_id, created_at, id);
create index on hookrail.endpoints (signature_profile) where signature_profile is not null;
create index on hookrail.endpoints (deleted_at) where deleted_at is not null;
create index on hookrail.endpoints (epoch_raised_at) where epoch_raised_at is not null;

-- Apart from the endpoint, since it changes with every outcome. Its row is also the endpoint's lock:
-- a transaction locks these, then jobs, then deliveries.
create table hookrail.endpoint_health (
  endpoint_id ${NAME} primary key references hookrail.endpoints on delete cascade,
  -- Up to a minute old, unless a rule needs it exact.
  last_success_at ${TIME},
  enabled_at ${TIME},
  failing_since ${TIME},
  -- When the period that counts toward disabling began, on the endpoint's own clock.
  failing_clock_ms bigint,
  failing_alert_at ${TIME},
  exhausted_alert_at ${TIME},
  -- Ordered deliveries from this position on wait for housekeeping to release them, as behind a catch-up.
  held_from bigint
) with (fillfactor = 50);
create index on hookrail.endpoint_health (endpoint_id) where held_from is not null;

-- Routers cache subscriptions, and check these in each batch. The empty scope is the catalog's.
create table hookrail.routing_versions (
  scope ${NAME} primary key,
  version bigint not null
);
`;
