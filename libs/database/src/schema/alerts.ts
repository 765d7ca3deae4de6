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
  unique (endpoint_id, kind, due_at)
);
`;
