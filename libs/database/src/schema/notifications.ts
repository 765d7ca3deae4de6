import { NAME, TIME } from './columns.js';

/**
 * Notifications on their way to Kafka. Each is written under its endpoint's lock, so one endpoint's are
 * committed in the order of `seq`.
 */
export const notificationTables = `
create table hookrail.notifications (
  seq bigint primary key generated always as identity,
  id ${NAME} not null default 'ntf_' || replace(gen_random_uuid()::text, '-', ''),
  type text not null,
  -- No foreign keys, whose checks would lock the endpoint after its deliveries.
  workspace_id ${NAME} not null,
  endpoint_id ${NAME} not null,
  data json not null,
  occurred_at ${TIME} not null default clock_timestamp()
);

-- A trigger, since only it sees the row that an update replaced after waiting for its lock.
create function hookrail.endpoint_recovered() returns trigger language plpgsql as $$
begin
  insert into hookrail.notifications (type, workspace_id, endpoint_id, data)
  select 'endpoint.recovered', workspace_id, id, json_build_object(
    'failingSince', to_char(old.failing_since at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
    'endpointStatus', status
  )
  from hookrail.endpoints where id = new.endpoint_id and deleted_at is null;
  return null;
end $$;
create trigger recovered after update of failing_since on hookrail.endpoint_health
  for each row when (old.failing_since is not null and new.failing_since is null)
  execute function hookrail.endpoint_recovered();
`;
