import { asksForOrder } from '../statements/sql.js';

/** `hookrail rekey` changes how credentials are stored, and nothing that a router or a sender has read. */
const UNLESS_REKEYING = `when (current_setting('hookrail.is_rekeying', true) is distinct from 'on')`;

/** Keeps versions, epochs and held time true, whoever changes a row. */
export const triggers = `
-- A time rather than a counter, so that a restored database never gives one version two meanings.
create function hookrail.version_after(previous bigint) returns bigint language sql as $$
  select greatest(previous + 1, (extract(epoch from clock_timestamp()) * 1000000)::bigint)
$$;

create function hookrail.raise_routing_version(changed text) returns void language sql as $$
  insert into hookrail.routing_versions as known values (changed, hookrail.version_after(0))
  on conflict (scope) do update set version = hookrail.version_after(known.version)
$$;

create function hookrail.prepare_endpoint() returns trigger language plpgsql as $$
declare
  is_held boolean := new.status = 'PAUSED' or exists (
    select from hookrail.workspaces where id = new.workspace_id and status = 'SUSPENDED'
  );
begin
  if new.partition < 0 then
    new.partition := nextval('hookrail.endpoint_turn')
      % greatest(1, (select count(*) from hookrail.delivery_partitions));
  end if;

  if is_held and new.held_since is null then
    new.held_since := now();
    new.paused_ms_at_hold := hookrail.paused_ms_so_far();
  elsif not is_held and new.held_since is not null then
    new.held_ms := new.held_ms + greatest(
      0, extract(epoch from now() - new.held_since) * 1000 - (hookrail.paused_ms_so_far() - new.paused_ms_at_hold)
    )::bigint;
    new.paused_ms_at_hold := null;
    new.held_since := null;
  end if;

  if tg_op = 'UPDATE' and (
    (new.status = 'DISABLED_FAILING' and old.status <> 'DISABLED_FAILING')
    or (new.deleted_at is not null and old.deleted_at is null)
  ) then
    new.epoch := old.epoch + 1;
    new.epoch_raised_at := now();
    new.missed_since := least(new.missed_since, now());
  end if;

  new.version := hookrail.version_after(new.version);
  return new;
end $$;
create trigger prepare before insert or update on hookrail.endpoints
  for each row ${UNLESS_REKEYING} execute function hookrail.prepare_endpoint();

create function hookrail.endpoints_added() returns trigger language plpgsql as $$
begin
  insert into hookrail.endpoint_health (endpoint_id) select id from added;
  return null;
end $$;
create trigger added after insert on hookrail.endpoints referencing new table as added
  for each statement execute function hookrail.endpoints_added();

-- Once a statement, or a large one would rewrite a workspace's version for each row, ever more slowly.
-- In order, so that two which share workspaces cannot deadlock.
create function hookrail.endpoints_written() returns trigger language plpgsql as $$
begin
  perform hookrail.raise_routing_version(workspace_id)
  from (select distinct workspace_id from written order by workspace_id) scopes;
  return null;
end $$;
create trigger inserted after insert on hookrail.endpoints referencing new table as written
  for each statement execute function hookrail.endpoints_written();
create trigger updated after update on hookrail.endpoints referencing new table as written
  for each statement ${UNLESS_REKEYING} execute function hookrail.endpoints_written();

create function hookrail.order_ended() returns trigger language plpgsql as $$
begin
  update hookrail.endpoint_health set held_from = 0 where endpoint_id = new.id;
  return null;
end $$;
create trigger order_ended after update on hookrail.endpoints
  for each row when (${asksForOrder('old.options')} and not ${asksForOrder('new.options')})
  execute function hookrail.order_ended();

create function hookrail.workspace_changed() returns trigger language plpgsql as $$
begin
  if (new.status, new.policy) is distinct from (old.status, old.policy) then
    update hookrail.endpoints set version = version where workspace_id = new.id and deleted_at is null;
  end if;
  if new.deleted_at is distinct from old.deleted_at then
    perform hookrail.raise_routing_version(new.id);
  end if;
  return null;
end $$;
create trigger changed after insert or update on hookrail.workspaces
  for each row execute function hookrail.workspace_changed();

-- The edit of a policy cannot see, and so cannot mark, an endpoint that is just taking it into use.
-- These make one of the two wait for the other.
create function hookrail.workspace_chose_policy() returns trigger language plpgsql as $$
begin
  perform from hookrail.policies where name = new.policy for share;
  return new;
end $$;
create trigger chose_policy before insert or update of policy on hookrail.workspaces
  for each row execute function hookrail.workspace_chose_policy();

create function hookrail.endpoint_chose_policy() returns trigger language plpgsql as $$
begin
  perform from hookrail.policies
  where name = coalesce(new.policy, (select policy from hookrail.workspaces where id = new.workspace_id))
  for share;
  return new;
end $$;
create trigger chose_policy before insert or update of policy on hookrail.endpoints
  for each row execute function hookrail.endpoint_chose_policy();

create function hookrail.policy_changed() returns trigger language plpgsql as $$
begin
  update hookrail.endpoints endpoint set version = version
  from hookrail.workspaces workspace
  where workspace.id = endpoint.workspace_id and endpoint.deleted_at is null
    and coalesce(endpoint.policy, workspace.policy) = new.name;
  return null;
end $$;
create trigger changed after update on hookrail.policies
  for each row when (new.definition <> old.definition) execute function hookrail.policy_changed();

create function hookrail.profile_changed() returns trigger language plpgsql as $$
begin
  update hookrail.endpoints set version = version where signature_profile = new.name;
  return null;
end $$;
create trigger changed after update on hookrail.signature_profiles
  for each row when (new.definition <> old.definition) execute function hookrail.profile_changed();

create function hookrail.catalog_changed() returns trigger language plpgsql as $$
begin
  perform hookrail.raise_routing_version('');
  return null;
end $$;
create trigger changed after insert or update or delete on hookrail.event_types
  for each statement execute function hookrail.catalog_changed();
`;
