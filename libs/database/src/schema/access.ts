import { NAME, TIME } from './columns.js';

/** Who may call the API, and what it remembers of their calls. */
export const accessTables = `
create table hookrail.api_keys (
  id ${NAME} primary key,
  workspace_id ${NAME} not null references hookrail.workspaces on delete cascade,
  -- SHA-256 is enough, since a key is 256 random bits.
  digest ${NAME} not null unique,
  last_characters text not null,
  description text not null,
  scopes text[] not null,
  created_at ${TIME} not null default now()
);
create index on hookrail.api_keys (workspace_id, created_at, id);

create table hookrail.operator_keys (
  id ${NAME} primary key,
  name text not null,
  scope text not null check (scope in ('publish', 'read', 'all')),
  digest ${NAME} not null unique,
  last_characters text not null,
  created_at ${TIME} not null default now()
);

create table hookrail.portal_sessions (
  id ${NAME} primary key,
  -- Revoking a named key ends the sessions that it made.
  operator_key_id ${NAME} references hookrail.operator_keys on delete cascade,
  workspace_id ${NAME} not null references hookrail.workspaces on delete cascade,
  digest ${NAME} not null unique,
  scopes text[] not null,
  expires_at ${TIME} not null,
  created_at ${TIME} not null default now()
);
create index on hookrail.portal_sessions (workspace_id, created_at, id);
create index on hookrail.portal_sessions (expires_at);

-- A row for each Idempotency-Key in use. It has no answer until its request has succeeded.
create table hookrail.idempotent_calls (
  -- A digest of the caller, the workspace and the key.
  id ${NAME} primary key,
  workspace_id ${NAME} references hookrail.workspaces on delete cascade,
  request_digest text not null,
  -- Fences a request that outlives its claim.
  claim uuid not null,
  -- Without an answer, another request may take the key from then on.
  held_until ${TIME} not null,
  -- Outlives a try that failed, so that the next one gives its events the same ids.
  seed text not null,
  answer bytea,
  expires_at ${TIME} not null
);
create index on hookrail.idempotent_calls (expires_at);
create index on hookrail.idempotent_calls (workspace_id) where workspace_id is not null;
`;
