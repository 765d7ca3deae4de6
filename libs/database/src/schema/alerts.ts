import { NAME, TIME } from './columns.js';

/** Mail waiting to be sent. A row is written in the transaction that causes it, and deleted once it has gone. */
export const alertTables = `
create table hookrail.alerts (
  id bigint primary key generated always as identity,
  endpoint_id ${NAME} not null references hookrail.endpoints on delete cascade,
  kind text not null check (kind in ('failing', 'exhausted', 'disabled')),
  -- With its credentials and query masked.
  url text not null,
  failing_since ${TIME} not null,
  last_error text not null,
  -- How many deliveries ran out. Until an "exhausted" alert is due, later ones are added to it.
  deliveries integer not null,
  due_at ${TIME} not null,
  created_at ${TIME} not null default now(),

  -- The mailer keeps the rest.
  message_id uuid not null default gen_random_uuid(),
  -- Each claim raises it, which fences the one before.
  claim integer not null default 0,
  -- The end of a claim, or of the wait after a refusal.
  held_until ${TIME},
  refusals integer not null default 0,
  -- The count that the mail states. Deliveries may still be added while it is being sent.
  deliveries_stated integer,
  -- Who is left to tell, once the server has answered for each recipient. Null means everyone.
  untold text[],
  unique (endpoint_id, kind, due_at)
);
create index on hookrail.alerts (due_at, id);
`;
