import { NAME, TIME } from './columns.js';

/** A job walks what an endpoint missed, in order of arrival. Each step saves its place with its effects. */
export const jobTables = `
create table hookrail.jobs (
  id ${NAME} primary key,
  endpoint_id ${NAME} not null references hookrail.endpoints on delete cascade,
  kind text not null check (kind in ('recover', 'replay', 'catchUp')),
  is_dry_run boolean not null,
  status text not null default 'RUNNING' check (status in ('RUNNING', 'SUCCEEDED', 'CANCELLED', 'FAILED')),
  error text,
  since ${TIME} not null,
  until ${TIME} not null,
  -- Null until it has begun.
  walk jsonb,
  counts jsonb not null,
  next_step_at ${TIME} not null default now(),
  created_at ${TIME} not null default now(),
  finished_at ${TIME}
);
create index on hookrail.jobs (endpoint_id, created_at, id);
create index on hookrail.jobs (next_step_at) where status = 'RUNNING';
create index on hookrail.jobs (finished_at);
`;
