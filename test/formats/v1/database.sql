SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA hookrail;
CREATE FUNCTION hookrail.catalog_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  perform hookrail.raise_routing_version('');
  return null;
end $$;
CREATE FUNCTION hookrail.endpoint_chose_policy() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  perform from hookrail.policies
  where name = coalesce(new.policy, (select policy from hookrail.workspaces where id = new.workspace_id))
  for share;
  return new;
end $$;
CREATE FUNCTION hookrail.endpoint_recovered() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  insert into hookrail.notifications (type, workspace_id, endpoint_id, data)
  select 'endpoint.recovered', workspace_id, id, json_build_object(
    'failingSince', to_char(old.failing_since at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
    'endpointStatus', status
  )
  from hookrail.endpoints where id = new.endpoint_id and deleted_at is null;
  return null;
end $$;
CREATE FUNCTION hookrail.endpoints_added() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  insert into hookrail.endpoint_health (endpoint_id) select id from added;
  return null;
end $$;
CREATE FUNCTION hookrail.endpoints_written() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  perform hookrail.raise_routing_version(workspace_id)
  from (select distinct workspace_id from written order by workspace_id) scopes;
  return null;
end $$;
CREATE FUNCTION hookrail.order_ended() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  update hookrail.endpoint_health set held_from = 0 where endpoint_id = new.id;
  return null;
end $$;
CREATE FUNCTION hookrail.paused_ms_so_far() RETURNS bigint
    LANGUAGE sql STABLE
    AS $$
  select paused_ms + greatest(0, extract(epoch from now() - paused_since) * 1000)::bigint
  from hookrail.sending where id = 1
$$;
CREATE FUNCTION hookrail.policy_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  update hookrail.endpoints endpoint set version = version
  from hookrail.workspaces workspace
  where workspace.id = endpoint.workspace_id and endpoint.deleted_at is null
    and coalesce(endpoint.policy, workspace.policy) = new.name;
  return null;
end $$;
CREATE FUNCTION hookrail.prepare_endpoint() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION hookrail.profile_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  update hookrail.endpoints set version = version where signature_profile = new.name;
  return null;
end $$;
CREATE FUNCTION hookrail.raise_routing_version(changed text) RETURNS void
    LANGUAGE sql
    AS $$
  insert into hookrail.routing_versions as known values (changed, hookrail.version_after(0))
  on conflict (scope) do update set version = hookrail.version_after(known.version)
$$;
CREATE FUNCTION hookrail.source_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  if tg_op <> 'INSERT' and old.id is distinct from new.id then
    delete from hookrail.routing_versions where scope = 'source ' || old.id;
    delete from hookrail.topic_offsets where source_id = old.id;
  end if;
  if tg_op <> 'DELETE' then
    perform hookrail.raise_routing_version('source ' || new.id);
  end if;
  return null;
end $$;
CREATE FUNCTION hookrail.version_after(previous bigint) RETURNS bigint
    LANGUAGE sql
    AS $$
  select greatest(previous + 1, (extract(epoch from clock_timestamp()) * 1000000)::bigint)
$$;
CREATE FUNCTION hookrail.workspace_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  if (new.status, new.policy) is distinct from (old.status, old.policy) then
    update hookrail.endpoints set version = version where workspace_id = new.id and deleted_at is null;
  end if;
  if new.deleted_at is distinct from old.deleted_at then
    perform hookrail.raise_routing_version(new.id);
  end if;
  return null;
end $$;
CREATE FUNCTION hookrail.workspace_chose_policy() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  perform from hookrail.policies where name = new.policy for share;
  return new;
end $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE hookrail.alerts (
    id bigint NOT NULL,
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    url text NOT NULL,
    failing_since timestamp(3) with time zone NOT NULL,
    last_error text NOT NULL,
    deliveries integer NOT NULL,
    due_at timestamp(3) with time zone NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    message_id uuid DEFAULT gen_random_uuid() NOT NULL,
    claim integer DEFAULT 0 NOT NULL,
    held_until timestamp(3) with time zone,
    refusals integer DEFAULT 0 NOT NULL,
    deliveries_stated integer,
    untold text[],
    CONSTRAINT alerts_kind_check CHECK ((kind = ANY (ARRAY['failing'::text, 'exhausted'::text, 'disabled'::text])))
);
ALTER TABLE hookrail.alerts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookrail.alerts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookrail.api_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    last_characters text NOT NULL,
    description text NOT NULL,
    scopes text[] NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.attempts (
    created_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    response_status smallint,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    error_code text,
    error_message text,
    is_raw boolean
)
PARTITION BY RANGE (created_at);
CREATE TABLE hookrail.attempts_2027010400 (
    created_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    response_status smallint,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    error_code text,
    error_message text,
    is_raw boolean
);
CREATE TABLE hookrail.attempts_2027010500 (
    created_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    response_status smallint,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    error_code text,
    error_message text,
    is_raw boolean
);
CREATE TABLE hookrail.attempts_2027010600 (
    created_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    response_status smallint,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    error_code text,
    error_message text,
    is_raw boolean
);
CREATE TABLE hookrail.attempts_2027010700 (
    created_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    response_status smallint,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    error_code text,
    error_message text,
    is_raw boolean
);
CREATE TABLE hookrail.attempts_default (
    created_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    response_status smallint,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    error_code text,
    error_message text,
    is_raw boolean
);
CREATE TABLE hookrail.audit_entries (
    seq bigint NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    actor_type text NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    actor_name text,
    workspace_id text COLLATE pg_catalog."C",
    operation text NOT NULL,
    targets text[] NOT NULL,
    fields text[] NOT NULL,
    is_confirmed boolean NOT NULL
);
ALTER TABLE hookrail.audit_entries ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookrail.audit_entries_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookrail.delivery_partitions (
    partition integer NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL
);
CREATE TABLE hookrail.endpoint_health (
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    last_success_at timestamp(3) with time zone,
    enabled_at timestamp(3) with time zone,
    failing_since timestamp(3) with time zone,
    failing_clock_ms bigint,
    failing_alert_at timestamp(3) with time zone,
    exhausted_alert_at timestamp(3) with time zone,
    held_from bigint
)
WITH (fillfactor='50');
CREATE TABLE hookrail.endpoint_hours (
    hour timestamp(3) with time zone NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    exhausted bigint NOT NULL,
    total_ms bigint NOT NULL,
    max_ms integer NOT NULL,
    has_failures boolean GENERATED ALWAYS AS ((failed > 0)) STORED NOT NULL,
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    histogram bigint[] NOT NULL
)
WITH (fillfactor='70');
CREATE SEQUENCE hookrail.endpoint_turn
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE hookrail.endpoints (
    id text NOT NULL COLLATE pg_catalog."C",
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    description text NOT NULL,
    event_types text[] NOT NULL,
    credentials bytea NOT NULL,
    status text NOT NULL,
    policy text COLLATE pg_catalog."C",
    options jsonb DEFAULT '{}'::jsonb NOT NULL,
    signature_profile text GENERATED ALWAYS AS (
CASE
    WHEN (deleted_at IS NULL) THEN (options ->> 'signatureProfile'::text)
    ELSE NULL::text
END) STORED COLLATE pg_catalog."C",
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp(3) with time zone,
    partition integer DEFAULT '-1'::integer NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    epoch integer DEFAULT 0 NOT NULL,
    epoch_raised_at timestamp(3) with time zone,
    missed_since timestamp(3) with time zone,
    held_since timestamp(3) with time zone,
    paused_ms_at_hold bigint,
    held_ms bigint DEFAULT 0 NOT NULL,
    CONSTRAINT endpoints_status_check CHECK ((status = ANY (ARRAY['ACTIVE'::text, 'PAUSED'::text, 'DISABLED_FAILING'::text])))
);
CREATE TABLE hookrail.erased_events (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.event_bodies (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data text NOT NULL,
    traceparent text
)
PARTITION BY RANGE (created_at);
ALTER TABLE ONLY hookrail.event_bodies ALTER COLUMN data SET COMPRESSION lz4;
CREATE TABLE hookrail.event_bodies_2027010416 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data text NOT NULL,
    traceparent text
)
WITH (autovacuum_vacuum_insert_threshold='-1');
ALTER TABLE ONLY hookrail.event_bodies_2027010416 ALTER COLUMN data SET COMPRESSION lz4;
CREATE TABLE hookrail.event_bodies_2027010417 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data text NOT NULL,
    traceparent text
)
WITH (autovacuum_vacuum_insert_threshold='-1');
ALTER TABLE ONLY hookrail.event_bodies_2027010417 ALTER COLUMN data SET COMPRESSION lz4;
CREATE TABLE hookrail.event_bodies_2027010418 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data text NOT NULL,
    traceparent text
)
WITH (autovacuum_vacuum_insert_threshold='-1');
ALTER TABLE ONLY hookrail.event_bodies_2027010418 ALTER COLUMN data SET COMPRESSION lz4;
CREATE TABLE hookrail.event_bodies_2027010419 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data text NOT NULL,
    traceparent text
)
WITH (autovacuum_vacuum_insert_threshold='-1');
ALTER TABLE ONLY hookrail.event_bodies_2027010419 ALTER COLUMN data SET COMPRESSION lz4;
CREATE TABLE hookrail.event_bodies_default (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data text NOT NULL,
    traceparent text
);
ALTER TABLE ONLY hookrail.event_bodies_default ALTER COLUMN data SET COMPRESSION lz4;
CREATE SEQUENCE hookrail.event_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE hookrail.event_types (
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    example text NOT NULL,
    schema text,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.events (
    seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    skipped json
);
CREATE TABLE hookrail.finished_deliveries (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone,
    duration_ms integer,
    attempt_count integer NOT NULL,
    resend_count integer NOT NULL,
    response_status smallint,
    is_test boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    is_raw boolean
)
PARTITION BY RANGE (created_at);
CREATE TABLE hookrail.finished_deliveries_2027010400 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone,
    duration_ms integer,
    attempt_count integer NOT NULL,
    resend_count integer NOT NULL,
    response_status smallint,
    is_test boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    is_raw boolean
);
CREATE TABLE hookrail.finished_deliveries_2027010500 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone,
    duration_ms integer,
    attempt_count integer NOT NULL,
    resend_count integer NOT NULL,
    response_status smallint,
    is_test boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    is_raw boolean
);
CREATE TABLE hookrail.finished_deliveries_2027010600 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone,
    duration_ms integer,
    attempt_count integer NOT NULL,
    resend_count integer NOT NULL,
    response_status smallint,
    is_test boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    is_raw boolean
);
CREATE TABLE hookrail.finished_deliveries_2027010700 (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone,
    duration_ms integer,
    attempt_count integer NOT NULL,
    resend_count integer NOT NULL,
    response_status smallint,
    is_test boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    is_raw boolean
);
CREATE TABLE hookrail.finished_deliveries_default (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone NOT NULL,
    started_at timestamp(3) with time zone,
    duration_ms integer,
    attempt_count integer NOT NULL,
    resend_count integer NOT NULL,
    response_status smallint,
    is_test boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C",
    response_headers json,
    stock_body text,
    is_raw boolean
);
CREATE TABLE hookrail.idempotent_calls (
    id text NOT NULL COLLATE pg_catalog."C",
    workspace_id text COLLATE pg_catalog."C",
    request_digest text NOT NULL,
    claim uuid NOT NULL,
    held_until timestamp(3) with time zone NOT NULL,
    seed text NOT NULL,
    answer bytea,
    expires_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE hookrail.jobs (
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    is_dry_run boolean NOT NULL,
    status text DEFAULT 'RUNNING'::text NOT NULL,
    error text,
    since timestamp(3) with time zone NOT NULL,
    until timestamp(3) with time zone NOT NULL,
    walk jsonb,
    counts jsonb NOT NULL,
    next_step_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    finished_at timestamp(3) with time zone,
    CONSTRAINT jobs_kind_check CHECK ((kind = ANY (ARRAY['recover'::text, 'replay'::text, 'catchUp'::text]))),
    CONSTRAINT jobs_status_check CHECK ((status = ANY (ARRAY['RUNNING'::text, 'SUCCEEDED'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
CREATE TABLE hookrail.notifications (
    seq bigint NOT NULL,
    id text DEFAULT ('ntf_'::text || replace((gen_random_uuid())::text, '-'::text, ''::text)) NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    data json NOT NULL,
    occurred_at timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL
);
ALTER TABLE hookrail.notifications ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookrail.notifications_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookrail.open_deliveries (
    event_seq bigint NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    due_at timestamp(3) with time zone,
    "position" bigint NOT NULL,
    lease_token bigint,
    leased_at timestamp(3) with time zone,
    leased_until timestamp(3) with time zone,
    cycle_started_ms bigint,
    cycle_failures integer DEFAULT 0 NOT NULL,
    attempt_count integer DEFAULT 0 NOT NULL,
    resend_count integer DEFAULT 0 NOT NULL,
    epoch integer NOT NULL,
    body_bytes integer NOT NULL,
    is_test boolean DEFAULT false NOT NULL,
    is_ordered boolean DEFAULT false NOT NULL,
    is_background boolean DEFAULT false NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    ordering_key text COLLATE pg_catalog."C"
)
WITH (fillfactor='50', vacuum_truncate='false', autovacuum_vacuum_scale_factor='0.05', autovacuum_vacuum_threshold='5000', autovacuum_vacuum_cost_delay='0');
CREATE TABLE hookrail.operator_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    scope text NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    last_characters text NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    CONSTRAINT operator_keys_scope_check CHECK ((scope = ANY (ARRAY['publish'::text, 'read'::text, 'all'::text])))
);
CREATE TABLE hookrail.policies (
    name text NOT NULL COLLATE pg_catalog."C",
    definition jsonb NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.portal_sessions (
    id text NOT NULL COLLATE pg_catalog."C",
    operator_key_id text COLLATE pg_catalog."C",
    workspace_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    scopes text[] NOT NULL,
    expires_at timestamp(3) with time zone NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.rejected_events (
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    record_offset bigint NOT NULL,
    record_time_ms bigint NOT NULL,
    record_key bytea,
    reason text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL,
    workspace_id text COLLATE pg_catalog."C",
    event_id text COLLATE pg_catalog."C",
    type text COLLATE pg_catalog."C",
    body bytea,
    source text COLLATE pg_catalog."C",
    headers json,
    is_truncated boolean NOT NULL,
    is_announced boolean DEFAULT false NOT NULL,
    replayed_at timestamp(3) with time zone
);
ALTER TABLE hookrail.rejected_events ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookrail.rejected_events_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE hookrail.response_bodies (
    created_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
)
PARTITION BY RANGE (created_at);
CREATE TABLE hookrail.response_bodies_2027010416 (
    created_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
)
WITH (autovacuum_vacuum_insert_threshold='-1');
CREATE TABLE hookrail.response_bodies_2027010417 (
    created_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
)
WITH (autovacuum_vacuum_insert_threshold='-1');
CREATE TABLE hookrail.response_bodies_2027010418 (
    created_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
)
WITH (autovacuum_vacuum_insert_threshold='-1');
CREATE TABLE hookrail.response_bodies_2027010419 (
    created_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
)
WITH (autovacuum_vacuum_insert_threshold='-1');
CREATE TABLE hookrail.response_bodies_default (
    created_at timestamp(3) with time zone NOT NULL,
    number integer NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
);
CREATE TABLE hookrail.routing_versions (
    scope text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL
);
CREATE TABLE hookrail.schema_versions (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE hookrail.schema_versions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE hookrail.schema_versions_id_seq OWNED BY hookrail.schema_versions.id;
CREATE TABLE hookrail.sending (
    id integer NOT NULL,
    paused_since timestamp(3) with time zone,
    paused_ms bigint DEFAULT 0 NOT NULL,
    CONSTRAINT sending_id_check CHECK ((id = 1))
);
CREATE TABLE hookrail.signature_profiles (
    name text NOT NULL COLLATE pg_catalog."C",
    definition jsonb NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.sources (
    name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    topic text NOT NULL COLLATE pg_catalog."C",
    mapping json NOT NULL,
    starts_at timestamp(3) with time zone,
    starts_later boolean NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL
);
CREATE TABLE hookrail.system_ticks (
    at timestamp(3) with time zone NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    exhausted bigint NOT NULL,
    total_ms bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE hookrail.topic_offsets (
    topic text NOT NULL COLLATE pg_catalog."C",
    partition integer NOT NULL,
    next_offset bigint NOT NULL,
    record_time_ms bigint NOT NULL,
    source_id text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='20');
CREATE TABLE hookrail.workspaces (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    members jsonb NOT NULL,
    status text NOT NULL,
    policy text NOT NULL COLLATE pg_catalog."C",
    locale text NOT NULL,
    endpoint_limit integer NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp(3) with time zone,
    is_being_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT workspaces_status_check CHECK ((status = ANY (ARRAY['ACTIVE'::text, 'SUSPENDED'::text])))
);
CREATE TABLE public.hookrail_outbox (
    "position" bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    event_id text NOT NULL,
    key text NOT NULL,
    is_ordered boolean NOT NULL,
    record bytea NOT NULL,
    traceparent text,
    refusal text,
    retry_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000');
CREATE UNLOGGED TABLE public.hookrail_outbox_lease (
    id boolean DEFAULT true NOT NULL,
    holder uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT hookrail_outbox_lease_id_check CHECK (id)
);
ALTER TABLE public.hookrail_outbox ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.hookrail_outbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);
CREATE SEQUENCE public.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.migrations_id_seq OWNED BY public.migrations.id;
ALTER TABLE ONLY hookrail.attempts ATTACH PARTITION hookrail.attempts_2027010400 FOR VALUES FROM ('2027-01-04 00:00:00+00') TO ('2027-01-05 00:00:00+00');
ALTER TABLE ONLY hookrail.attempts ATTACH PARTITION hookrail.attempts_2027010500 FOR VALUES FROM ('2027-01-05 00:00:00+00') TO ('2027-01-06 00:00:00+00');
ALTER TABLE ONLY hookrail.attempts ATTACH PARTITION hookrail.attempts_2027010600 FOR VALUES FROM ('2027-01-06 00:00:00+00') TO ('2027-01-07 00:00:00+00');
ALTER TABLE ONLY hookrail.attempts ATTACH PARTITION hookrail.attempts_2027010700 FOR VALUES FROM ('2027-01-07 00:00:00+00') TO ('2027-01-08 00:00:00+00');
ALTER TABLE ONLY hookrail.attempts ATTACH PARTITION hookrail.attempts_default DEFAULT;
ALTER TABLE ONLY hookrail.event_bodies ATTACH PARTITION hookrail.event_bodies_2027010416 FOR VALUES FROM ('2027-01-04 16:00:00+00') TO ('2027-01-04 17:00:00+00');
ALTER TABLE ONLY hookrail.event_bodies ATTACH PARTITION hookrail.event_bodies_2027010417 FOR VALUES FROM ('2027-01-04 17:00:00+00') TO ('2027-01-04 18:00:00+00');
ALTER TABLE ONLY hookrail.event_bodies ATTACH PARTITION hookrail.event_bodies_2027010418 FOR VALUES FROM ('2027-01-04 18:00:00+00') TO ('2027-01-04 19:00:00+00');
ALTER TABLE ONLY hookrail.event_bodies ATTACH PARTITION hookrail.event_bodies_2027010419 FOR VALUES FROM ('2027-01-04 19:00:00+00') TO ('2027-01-04 20:00:00+00');
ALTER TABLE ONLY hookrail.event_bodies ATTACH PARTITION hookrail.event_bodies_default DEFAULT;
ALTER TABLE ONLY hookrail.finished_deliveries ATTACH PARTITION hookrail.finished_deliveries_2027010400 FOR VALUES FROM ('2027-01-04 00:00:00+00') TO ('2027-01-05 00:00:00+00');
ALTER TABLE ONLY hookrail.finished_deliveries ATTACH PARTITION hookrail.finished_deliveries_2027010500 FOR VALUES FROM ('2027-01-05 00:00:00+00') TO ('2027-01-06 00:00:00+00');
ALTER TABLE ONLY hookrail.finished_deliveries ATTACH PARTITION hookrail.finished_deliveries_2027010600 FOR VALUES FROM ('2027-01-06 00:00:00+00') TO ('2027-01-07 00:00:00+00');
ALTER TABLE ONLY hookrail.finished_deliveries ATTACH PARTITION hookrail.finished_deliveries_2027010700 FOR VALUES FROM ('2027-01-07 00:00:00+00') TO ('2027-01-08 00:00:00+00');
ALTER TABLE ONLY hookrail.finished_deliveries ATTACH PARTITION hookrail.finished_deliveries_default DEFAULT;
ALTER TABLE ONLY hookrail.response_bodies ATTACH PARTITION hookrail.response_bodies_2027010416 FOR VALUES FROM ('2027-01-04 16:00:00+00') TO ('2027-01-04 17:00:00+00');
ALTER TABLE ONLY hookrail.response_bodies ATTACH PARTITION hookrail.response_bodies_2027010417 FOR VALUES FROM ('2027-01-04 17:00:00+00') TO ('2027-01-04 18:00:00+00');
ALTER TABLE ONLY hookrail.response_bodies ATTACH PARTITION hookrail.response_bodies_2027010418 FOR VALUES FROM ('2027-01-04 18:00:00+00') TO ('2027-01-04 19:00:00+00');
ALTER TABLE ONLY hookrail.response_bodies ATTACH PARTITION hookrail.response_bodies_2027010419 FOR VALUES FROM ('2027-01-04 19:00:00+00') TO ('2027-01-04 20:00:00+00');
ALTER TABLE ONLY hookrail.response_bodies ATTACH PARTITION hookrail.response_bodies_default DEFAULT;
ALTER TABLE ONLY hookrail.schema_versions ALTER COLUMN id SET DEFAULT nextval('hookrail.schema_versions_id_seq'::regclass);
ALTER TABLE ONLY public.migrations ALTER COLUMN id SET DEFAULT nextval('public.migrations_id_seq'::regclass);
INSERT INTO hookrail.alerts OVERRIDING SYSTEM VALUE VALUES (1, 'whe_1a2e178bb0e7e872bb32bef991ae493f', 'exhausted', 'http://receiver.invalid/failed', '2027-01-04 16:11:55.575+00', 'The receiver answered 500', 1, '2027-01-04 16:11:55.579+00', '2027-01-04 16:11:55.577+00', '89013577-315b-465b-8975-61e3d03d0ff1', 0, NULL, 0, NULL, NULL);
INSERT INTO hookrail.api_keys VALUES ('key_1a2e178b9f3a19a12231c61ee7726c85', 'acme', '0a87b5737a360fd7af5564ae825b4095274bae1b4eec46f20fdfa3ffdfe005d1', '4RTo', '', '{webhooks:manage}', '2027-01-04 16:11:55.252+00');
INSERT INTO hookrail.attempts_2027010400 VALUES ('2027-01-04 16:11:55.565+00', '2027-01-04 16:11:55.572+00', 1, 3, 500, 'whd_1a2e178bb1b6657303f77a8153586b15', '{}', '', 'HTTP_STATUS', 'The receiver answered 500', NULL);
INSERT INTO hookrail.attempts_2027010400 VALUES ('2027-01-04 16:11:55.838+00', '2027-01-04 16:11:55.845+00', 1, 1, 410, 'whd_1a2e178bc38e7233880c6bbb743dfff0', '{}', '', 'HTTP_STATUS', 'The receiver answered 410', NULL);
INSERT INTO hookrail.attempts_2027010400 VALUES ('2027-01-04 16:11:55.94+00', '2027-01-04 16:11:55.946+00', 1, 1, 500, 'whd_1a2e178bc9a5eda6384f59c5ca179322', '{}', '', 'HTTP_STATUS', 'The receiver answered 500', NULL);
INSERT INTO hookrail.attempts_2027010400 VALUES ('2027-01-04 16:11:56.01+00', '2027-01-04 16:11:56.031+00', 1, 2, 500, 'whd_1a2e178bcde1afef13de660408ea649f', '{}', '', 'HTTP_STATUS', 'The receiver answered 500', NULL);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 16:11:53.914+00', 'root', 'root', 'root', NULL, 'putEventType', '{payment.paid}', '{description,example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 16:11:55.187+00', 'root', 'root', 'root', NULL, 'deleteEventType', '{payment.paid}', '{}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 16:11:55.195+00', 'root', 'root', 'root', NULL, 'putPolicy', '{soon}', '{waits,jitter,timeout}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 16:11:55.206+00', 'root', 'root', 'root', NULL, 'putPolicy', '{once}', '{waits,jitter,timeout}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 16:11:55.214+00', 'root', 'root', 'root', NULL, 'putPolicy', '{gone}', '{waits,jitter,timeout,disableOnGone,alerts}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 16:11:55.222+00', 'root', 'root', 'root', NULL, 'putSignatureProfile', '{plain}', '{header}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 16:11:55.234+00', 'root', 'root', 'root', 'acme', 'putWorkspace', '{acme}', '{name,members,policy}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 16:11:55.25+00', 'root', 'root', 'root', 'acme', 'createApiKey', '{acme,key_1a2e178b9f3a19a12231c61ee7726c85}', '{scopes}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 16:11:55.309+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.succeeded}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 16:11:55.322+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178ba3f67491d3c072c834de9d4f}', '{url,secret,eventTypes,headers,signatureProfile}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 16:11:55.342+00', 'root', 'root', 'root', NULL, 'putSource', '{billing}', '{topic,id,type,workspace,data}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 16:11:55.522+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.failed}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 16:11:55.532+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bb0e7e872bb32bef991ae493f}', '{url,secret,eventTypes,policy}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 16:11:55.631+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.cancelled}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 16:11:55.645+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bb7f5b7a4c45c1169313ae85c}', '{url,secret,eventTypes,status}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 16:11:55.73+00', 'root', 'root', 'root', 'acme', 'deleteEndpoint', '{whe_1a2e178bb7f5b7a4c45c1169313ae85c}', '{}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 16:11:55.747+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.paused}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 16:11:55.756+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bbee176ff821cdb778bc8cb9b}', '{url,secret,eventTypes,status}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 16:11:55.814+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.disabled}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 16:11:55.821+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bc2fe36b5cdf466ddfeccb02a}', '{url,secret,eventTypes,policy}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 16:11:55.914+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.retrying}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 16:11:55.922+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bc92cd7aef1ae311e60d3d88d}', '{url,secret,eventTypes}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 16:11:55.978+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.ordered}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 16:11:55.985+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bcd48a4d44a8b21e7bb8c0f68}', '{url,secret,eventTypes,ordered}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 16:11:56.065+00', 'root', 'root', 'root', NULL, 'putEventType', '{to.sending}', '{example}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 16:11:56.072+00', 'root', 'root', 'root', 'acme', 'createEndpoint', '{whe_1a2e178bd29e338c1d17b5f04f66daba}', '{url,secret,eventTypes}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 16:11:56.17+00', 'root', 'root', 'root', 'acme', 'testEndpoint', '{whe_1a2e178ba3f67491d3c072c834de9d4f,whd_1a2e178bd8c8fc997e88e680a84e36f2}', '{}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-04 16:11:56.193+00', 'root', 'root', 'root', 'acme', 'updateEndpoint', '{whe_1a2e178ba3f67491d3c072c834de9d4f}', '{description}', true);
INSERT INTO hookrail.audit_entries OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-04 16:11:56.255+00', 'root', 'root', 'root', 'acme', 'enableEndpoint', '{whe_1a2e178bc2fe36b5cdf466ddfeccb02a}', '{catchUp}', true);
INSERT INTO hookrail.delivery_partitions VALUES (0, 1799079115108243);
INSERT INTO hookrail.delivery_partitions VALUES (1, 1799079115108256);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178ba3f67491d3c072c834de9d4f', '2027-01-04 16:11:55.486+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bb0e7e872bb32bef991ae493f', NULL, NULL, '2027-01-04 16:11:55.575+00', 1799079115575, NULL, '2027-01-04 16:11:55.579+00', NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bb7f5b7a4c45c1169313ae85c', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bbee176ff821cdb778bc8cb9b', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bc92cd7aef1ae311e60d3d88d', NULL, NULL, '2027-01-04 16:11:55.947+00', 1799079115947, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bcd48a4d44a8b21e7bb8c0f68', NULL, NULL, '2027-01-04 16:11:56.033+00', 1799079116033, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bd29e338c1d17b5f04f66daba', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_health VALUES ('whe_1a2e178bc2fe36b5cdf466ddfeccb02a', NULL, '2027-01-04 16:11:56.257+00', '2027-01-04 16:11:55.846+00', NULL, NULL, NULL, NULL);
INSERT INTO hookrail.endpoint_hours VALUES ('2027-01-04 16:00:00+00', 1, 0, 0, 12, 12, DEFAULT, 'whe_1a2e178ba3f67491d3c072c834de9d4f', '{0,0,1,0,0,0,0,0,0,0,0,0,0}');
INSERT INTO hookrail.endpoint_hours VALUES ('2027-01-04 16:00:00+00', 0, 1, 1, 3, 3, DEFAULT, 'whe_1a2e178bb0e7e872bb32bef991ae493f', '{1,0,0,0,0,0,0,0,0,0,0,0,0}');
INSERT INTO hookrail.endpoint_hours VALUES ('2027-01-04 16:00:00+00', 0, 1, 0, 1, 1, DEFAULT, 'whe_1a2e178bc2fe36b5cdf466ddfeccb02a', '{1,0,0,0,0,0,0,0,0,0,0,0,0}');
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bb0e7e872bb32bef991ae493f', 'acme', 'http://receiver.invalid/failed', '', '{to.failed}', '\x54575c744f360c439df3c36e0213c5775edfbbecb2b5a2820dfe30e99316a6d7966741b8b928b539d262cd513186f02898580e15120a60c8c5705af3cb7203421edada3f11fc1e1594bacb6047e0dcc858152d041200b2cf936e3cda8687be1c', 'ACTIVE', 'once', '{}', DEFAULT, '2027-01-04 16:11:55.535+00', '2027-01-04 16:11:55.535+00', NULL, 0, 1799079115537152, 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bb7f5b7a4c45c1169313ae85c', 'acme', 'http://receiver.invalid/cancelled', '', '{to.cancelled}', '\x', 'PAUSED', NULL, '{}', DEFAULT, '2027-01-04 16:11:55.648+00', '2027-01-04 16:11:55.732+00', '2027-01-04 16:11:55.732+00', 1, 1799079115735758, 1, '2027-01-04 16:11:55.732+00', '2027-01-04 16:11:55.732+00', '2027-01-04 16:11:55.648+00', 0, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bbee176ff821cdb778bc8cb9b', 'acme', 'http://receiver.invalid/paused', '', '{to.paused}', '\x54575c74b697a38f9cfc180e65de22996f0df9912519abc53b1ee47542dae5cfcf522f398a9d2fa21bc60a9b4a19efe32e853dbd288aae64d0c977d716e3e6ba508ed12cbe07981d46e5afd08e1ea15972c17a6a0b567e22e288a33e1cb2ec42', 'PAUSED', NULL, '{}', DEFAULT, '2027-01-04 16:11:55.759+00', '2027-01-04 16:11:55.759+00', NULL, 0, 1799079115760958, 0, NULL, NULL, '2027-01-04 16:11:55.759+00', 0, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bc92cd7aef1ae311e60d3d88d', 'acme', 'http://receiver.invalid/retrying', '', '{to.retrying}', '\x54575c74423fe613534092493c3a68373cf12da765e6a8a6ef9c7f1cc47a923feca4b3aa33b05f02f00da66e4221e274b45c0901d2d7eb06c31586b3159c4a4dc4dab655d344fad0ef7a1b5c20737e779d02a44f7aa4417707f5d8d8a85e02f5', 'ACTIVE', NULL, '{}', DEFAULT, '2027-01-04 16:11:55.923+00', '2027-01-04 16:11:55.923+00', NULL, 0, 1799079115924742, 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bcd48a4d44a8b21e7bb8c0f68', 'acme', 'http://receiver.invalid/ordered', '', '{to.ordered}', '\x54575c74523480beca37d8a85d0e8681e07723cc44f5487b63c8f59f7605b2e05eb2eed71772ef05459a9086d1363d326d191cbba91940848e9a7b1fc52eab939990ef8a1ea1e680b94b52e0bea12b7085d54fc1c5ef8185c1f4db4becf5851a', 'ACTIVE', NULL, '{"ordered": true}', DEFAULT, '2027-01-04 16:11:55.989+00', '2027-01-04 16:11:55.989+00', NULL, 1, 1799079115990466, 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bd29e338c1d17b5f04f66daba', 'acme', 'http://receiver.invalid/sending', '', '{to.sending}', '\x54575c74648513a2b8e5ca9811d3d327d0cd3d56a6145b40c5b27ce1f247c5fac91c4d95264e03bbce21a26f4834e7ff77a1410ccd2a7c4ce505ce7e46dc5821ce1fb08d97d955c92df44359433c99144f962d90d54f30dfce3403e0efe07696', 'ACTIVE', NULL, '{}', DEFAULT, '2027-01-04 16:11:56.073+00', '2027-01-04 16:11:56.073+00', NULL, 0, 1799079116074851, 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178ba3f67491d3c072c834de9d4f', 'acme', 'http://receiver.invalid/succeeded', 'Changed once', '{to.succeeded}', '\x54575c74ebdf755d91c5557f253699f51ef0202be44162697f38da5c965733b23e99ffc6266ecbd977e4b53d8abb4fffd04cabee428b8a4ff9223f4929e5ff20cd53b0af9dc59c708cd8583b3e5e5b677931823a0052b1b048e169d68a840fa5652690351385c3d4920253c1b34eabb0a39b2d48f530b0a8', 'ACTIVE', NULL, '{"signatureProfile": "plain"}', DEFAULT, '2027-01-04 16:11:55.328+00', '2027-01-04 16:11:56.197+00', NULL, 1, 1799079116201214, 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO hookrail.endpoints VALUES ('whe_1a2e178bc2fe36b5cdf466ddfeccb02a', 'acme', 'http://receiver.invalid/disabled', '', '{to.disabled}', '\x54575c7490ac562d6c309b08f4a6b82fe8810d82bb2f0d1a9f8eae27cb8d34e13c8a693964c3ca2a9ef8d0c63435cc5cd4416204b8d5a3fd59d7c713db59c1a4a6b76235b14969749fd826c2a3a45e141aaf35d8fa72f1bca45f14be2edde0a3', 'ACTIVE', 'gone', '{}', DEFAULT, '2027-01-04 16:11:55.824+00', '2027-01-04 16:11:56.257+00', NULL, 1, 1799079116263613, 1, '2027-01-04 16:11:55.847+00', '2027-01-04 16:11:55.847+00', NULL, NULL, 0);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (1, '2027-01-04 16:11:55.449+00', '2027-01-04 16:11:55.417+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (2, '2027-01-04 16:11:55.565+00', '2027-01-04 16:11:55.547+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (3, '2027-01-04 16:11:55.67+00', '2027-01-04 16:11:55.658+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (4, '2027-01-04 16:11:55.775+00', '2027-01-04 16:11:55.767+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (5, '2027-01-04 16:11:55.838+00', '2027-01-04 16:11:55.832+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (6, '2027-01-04 16:11:55.876+00', '2027-01-04 16:11:55.871+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (7, '2027-01-04 16:11:55.94+00', '2027-01-04 16:11:55.93+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (8, '2027-01-04 16:11:56.01+00', '2027-01-04 16:11:55.998+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (9, '2027-01-04 16:11:56.05+00', '2027-01-04 16:11:56.003+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (10, '2027-01-04 16:11:56.05+00', '2027-01-04 16:11:56.007+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (11, '2027-01-04 16:11:56.089+00', '2027-01-04 16:11:56.08+00', '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }', NULL);
INSERT INTO hookrail.event_bodies_2027010416 VALUES (12, '2027-01-04 16:11:56.172+00', '2027-01-04 16:11:56.172+00', '{"name":"succeeded"}', NULL);
INSERT INTO hookrail.event_types VALUES ('to.succeeded', '', '{"name":"succeeded"}', NULL, '2027-01-04 16:11:55.311+00', '2027-01-04 16:11:55.311+00');
INSERT INTO hookrail.event_types VALUES ('to.failed', '', '{"name":"failed"}', NULL, '2027-01-04 16:11:55.524+00', '2027-01-04 16:11:55.524+00');
INSERT INTO hookrail.event_types VALUES ('to.cancelled', '', '{"name":"cancelled"}', NULL, '2027-01-04 16:11:55.634+00', '2027-01-04 16:11:55.634+00');
INSERT INTO hookrail.event_types VALUES ('to.paused', '', '{"name":"paused"}', NULL, '2027-01-04 16:11:55.749+00', '2027-01-04 16:11:55.749+00');
INSERT INTO hookrail.event_types VALUES ('to.disabled', '', '{"name":"disabled"}', NULL, '2027-01-04 16:11:55.816+00', '2027-01-04 16:11:55.816+00');
INSERT INTO hookrail.event_types VALUES ('to.retrying', '', '{"name":"retrying"}', NULL, '2027-01-04 16:11:55.916+00', '2027-01-04 16:11:55.916+00');
INSERT INTO hookrail.event_types VALUES ('to.ordered', '', '{"name":"ordered"}', NULL, '2027-01-04 16:11:55.98+00', '2027-01-04 16:11:55.98+00');
INSERT INTO hookrail.event_types VALUES ('to.sending', '', '{"name":"sending"}', NULL, '2027-01-04 16:11:56.066+00', '2027-01-04 16:11:56.066+00');
INSERT INTO hookrail.events VALUES (1, '2027-01-04 16:11:55.449+00', '2027-01-04 16:11:55.417+00', 'acme', 'succeeded', 'to.succeeded', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (2, '2027-01-04 16:11:55.565+00', '2027-01-04 16:11:55.547+00', 'acme', 'failed', 'to.failed', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (3, '2027-01-04 16:11:55.67+00', '2027-01-04 16:11:55.658+00', 'acme', 'cancelled', 'to.cancelled', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (4, '2027-01-04 16:11:55.775+00', '2027-01-04 16:11:55.767+00', 'acme', 'paused', 'to.paused', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (5, '2027-01-04 16:11:55.838+00', '2027-01-04 16:11:55.832+00', 'acme', 'disabled', 'to.disabled', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (6, '2027-01-04 16:11:55.876+00', '2027-01-04 16:11:55.871+00', 'acme', 'missed', 'to.disabled', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', '{"whe_1a2e178bc2fe36b5cdf466ddfeccb02a":"ENDPOINT_DISABLED"}');
INSERT INTO hookrail.events VALUES (7, '2027-01-04 16:11:55.94+00', '2027-01-04 16:11:55.93+00', 'acme', 'retrying', 'to.retrying', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (8, '2027-01-04 16:11:56.01+00', '2027-01-04 16:11:55.998+00', 'acme', 'ordered-1', 'to.ordered', 'line', '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (9, '2027-01-04 16:11:56.05+00', '2027-01-04 16:11:56.003+00', 'acme', 'ordered-2', 'to.ordered', 'line', '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (10, '2027-01-04 16:11:56.05+00', '2027-01-04 16:11:56.007+00', 'acme', 'ordered-3', 'to.ordered', 'line', '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.events VALUES (11, '2027-01-04 16:11:56.089+00', '2027-01-04 16:11:56.08+00', 'acme', 'sending', 'to.sending', NULL, '9Jbd_8aHNbCCsAv_iJ8hYf', NULL);
INSERT INTO hookrail.finished_deliveries_2027010400 VALUES (1, '2027-01-04 16:11:55.449+00', '2027-01-04 16:11:55.49+00', '2027-01-04 16:11:55.474+00', 12, 1, 0, 200, false, 'whd_1a2e178ba99ab78222446e2d4f2d657b', 'whe_1a2e178ba3f67491d3c072c834de9d4f', 'SUCCEEDED', 'succeeded', 'to.succeeded', NULL, '{}', '', NULL);
INSERT INTO hookrail.finished_deliveries_2027010400 VALUES (2, '2027-01-04 16:11:55.565+00', '2027-01-04 16:11:55.577+00', NULL, NULL, 1, 0, NULL, false, 'whd_1a2e178bb1b6657303f77a8153586b15', 'whe_1a2e178bb0e7e872bb32bef991ae493f', 'FAILED', 'failed', 'to.failed', NULL, NULL, NULL, NULL);
INSERT INTO hookrail.finished_deliveries_2027010400 VALUES (3, '2027-01-04 16:11:55.67+00', '2027-01-04 16:11:55.732+00', NULL, NULL, 0, 0, NULL, false, 'whd_1a2e178bb8a595c5bb25d32ce80dcd88', 'whe_1a2e178bb7f5b7a4c45c1169313ae85c', 'CANCELLED', 'cancelled', 'to.cancelled', NULL, NULL, NULL, NULL);
INSERT INTO hookrail.finished_deliveries_2027010400 VALUES (5, '2027-01-04 16:11:55.838+00', '2027-01-04 16:11:55.847+00', NULL, NULL, 1, 0, NULL, false, 'whd_1a2e178bc38e7233880c6bbb743dfff0', 'whe_1a2e178bc2fe36b5cdf466ddfeccb02a', 'CANCELLED', 'disabled', 'to.disabled', NULL, NULL, NULL, NULL);
INSERT INTO hookrail.jobs VALUES ('job_1a2e178bde348c669a7f597df3dd11b2', 'whe_1a2e178bc2fe36b5cdf466ddfeccb02a', 'catchUp', false, 'RUNNING', NULL, '1970-01-01 00:00:00+00', '2027-01-04 16:12:16.259+00', NULL, '{"replayed": 0, "recovered": 0, "broughtForward": 0, "skippedBodyExpired": 0, "skippedLimitReached": 0}', '2027-01-04 16:11:56.257+00', '2027-01-04 16:11:56.259+00', NULL);
INSERT INTO hookrail.notifications OVERRIDING SYSTEM VALUE VALUES (1, 'ntf_727cb6e56f7e433387601edb5bb6ddfb', 'endpoint.failing', 'acme', 'whe_1a2e178bb0e7e872bb32bef991ae493f', '{"deliveryId":"whd_1a2e178bb1b6657303f77a8153586b15","eventId":"failed","eventType":"to.failed","errorCode":"HTTP_STATUS","responseStatus":500,"failingSince":"2027-01-04T16:11:55.575Z"}', '2027-01-04 16:11:55.587+00');
INSERT INTO hookrail.notifications OVERRIDING SYSTEM VALUE VALUES (2, 'ntf_3a9da0db2435469a89c0b6d2f1e79a80', 'delivery.exhausted', 'acme', 'whe_1a2e178bb0e7e872bb32bef991ae493f', '{"deliveryId":"whd_1a2e178bb1b6657303f77a8153586b15","eventId":"failed","eventType":"to.failed","errorCode":"HTTP_STATUS","responseStatus":500,"attemptCount":1}', '2027-01-04 16:11:55.587+00');
INSERT INTO hookrail.notifications OVERRIDING SYSTEM VALUE VALUES (3, 'ntf_d6b86f3fb043486f8cc3d61ee3eb8ecc', 'endpoint.failing', 'acme', 'whe_1a2e178bc2fe36b5cdf466ddfeccb02a', '{"deliveryId":"whd_1a2e178bc38e7233880c6bbb743dfff0","eventId":"disabled","eventType":"to.disabled","errorCode":"HTTP_STATUS","responseStatus":410,"failingSince":"2027-01-04T16:11:55.846Z"}', '2027-01-04 16:11:55.85+00');
INSERT INTO hookrail.notifications OVERRIDING SYSTEM VALUE VALUES (4, 'ntf_61e01df8a0a34010a95f2993fc70b068', 'endpoint.disabled', 'acme', 'whe_1a2e178bc2fe36b5cdf466ddfeccb02a', '{"deliveryId":"whd_1a2e178bc38e7233880c6bbb743dfff0","eventId":"disabled","eventType":"to.disabled","errorCode":"HTTP_STATUS","responseStatus":410,"failingSince":"2027-01-04T16:11:55.846Z"}', '2027-01-04 16:11:55.85+00');
INSERT INTO hookrail.notifications OVERRIDING SYSTEM VALUE VALUES (5, 'ntf_aedf3c79336d4387bc6addd52e44587f', 'endpoint.failing', 'acme', 'whe_1a2e178bc92cd7aef1ae311e60d3d88d', '{"deliveryId":"whd_1a2e178bc9a5eda6384f59c5ca179322","eventId":"retrying","eventType":"to.retrying","errorCode":"HTTP_STATUS","responseStatus":500,"failingSince":"2027-01-04T16:11:55.947Z"}', '2027-01-04 16:11:55.95+00');
INSERT INTO hookrail.notifications OVERRIDING SYSTEM VALUE VALUES (6, 'ntf_2e4f1243709448a08ad2f1add5d47005', 'endpoint.failing', 'acme', 'whe_1a2e178bcd48a4d44a8b21e7bb8c0f68', '{"deliveryId":"whd_1a2e178bcde1afef13de660408ea649f","eventId":"ordered-1","eventType":"to.ordered","errorCode":"HTTP_STATUS","responseStatus":500,"failingSince":"2027-01-04T16:11:56.033Z"}', '2027-01-04 16:11:56.041+00');
INSERT INTO hookrail.open_deliveries VALUES (4, '2027-01-04 16:11:55.775+00', '2027-01-04 16:11:55.775+00', 4, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 60, false, false, false, 'whd_1a2e178bbf7a26e16bd9605f3e014ae5', 'whe_1a2e178bbee176ff821cdb778bc8cb9b', 'paused', 'to.paused', NULL);
INSERT INTO hookrail.open_deliveries VALUES (7, '2027-01-04 16:11:55.94+00', '2027-01-04 16:12:15.95+00', 7, NULL, NULL, NULL, 1799079115946, 1, 1, 0, 0, 60, false, false, false, 'whd_1a2e178bc9a5eda6384f59c5ca179322', 'whe_1a2e178bc92cd7aef1ae311e60d3d88d', 'retrying', 'to.retrying', NULL);
INSERT INTO hookrail.open_deliveries VALUES (8, '2027-01-04 16:11:56.01+00', '2027-01-04 16:12:16.036+00', 8, NULL, NULL, NULL, 1799079116031, 1, 1, 0, 0, 60, false, true, false, 'whd_1a2e178bcde1afef13de660408ea649f', 'whe_1a2e178bcd48a4d44a8b21e7bb8c0f68', 'ordered-1', 'to.ordered', 'line');
INSERT INTO hookrail.open_deliveries VALUES (9, '2027-01-04 16:11:56.05+00', NULL, 9, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 60, false, true, false, 'whd_1a2e178bce36558a20abf7d94dd875ab', 'whe_1a2e178bcd48a4d44a8b21e7bb8c0f68', 'ordered-2', 'to.ordered', 'line');
INSERT INTO hookrail.open_deliveries VALUES (10, '2027-01-04 16:11:56.05+00', NULL, 10, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 60, false, true, false, 'whd_1a2e178bce78c4a58b628ee6ae703412', 'whe_1a2e178bcd48a4d44a8b21e7bb8c0f68', 'ordered-3', 'to.ordered', 'line');
INSERT INTO hookrail.open_deliveries VALUES (11, '2027-01-04 16:11:56.089+00', '2027-01-04 16:11:56.089+00', 11, 21093221260619, '2027-01-04 16:11:56.094+00', '2027-01-04 16:12:12.094+00', NULL, 0, 0, 0, 0, 60, false, false, false, 'whd_1a2e178bd3021083626aab1e2a45b494', 'whe_1a2e178bd29e338c1d17b5f04f66daba', 'sending', 'to.sending', NULL);
INSERT INTO hookrail.open_deliveries VALUES (12, '2027-01-04 16:11:56.172+00', '2027-01-04 16:11:56.172+00', 12, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 20, true, false, false, 'whd_1a2e178bd8c8fc997e88e680a84e36f2', 'whe_1a2e178ba3f67491d3c072c834de9d4f', 'evt_1a2e178bd8c179c4bb2209f507c3c1a1', 'to.succeeded', NULL);
INSERT INTO hookrail.policies VALUES ('soon', '{"waits": ["20s"], "alerts": ["exhausted", "disabled"], "jitter": 0, "resend": "cycle", "window": null, "timeout": "10s", "maxResends": null, "disableAfter": null, "disableOnGone": false, "disableOnExhaustion": false}', '2027-01-04 16:11:55.197+00', '2027-01-04 16:11:55.197+00');
INSERT INTO hookrail.policies VALUES ('once', '{"waits": [], "alerts": ["exhausted", "disabled"], "jitter": 0, "resend": "cycle", "window": null, "timeout": "10s", "maxResends": null, "disableAfter": null, "disableOnGone": false, "disableOnExhaustion": false}', '2027-01-04 16:11:55.207+00', '2027-01-04 16:11:55.207+00');
INSERT INTO hookrail.policies VALUES ('gone', '{"waits": ["1h"], "alerts": [], "jitter": 0, "resend": "cycle", "window": null, "timeout": "10s", "maxResends": null, "disableAfter": null, "disableOnGone": true, "disableOnExhaustion": false}', '2027-01-04 16:11:55.215+00', '2027-01-04 16:11:55.215+00');
INSERT INTO hookrail.rejected_events OVERRIDING SYSTEM VALUE VALUES ('rej_1a2e178bc702b0641bda8032eeed7a9b', 1, '2027-01-04 16:11:55.897+00', 'PREFIX.events', 0, 6, 1799079115888, '\x61636d65', 'UNKNOWN_TYPE', 'type to.unknown is not in the catalog', 'acme', 'rejected', 'to.unknown', '\x7b226964223a2272656a6563746564222c22776f726b7370616365223a2261636d65222c2274797065223a22746f2e756e6b6e6f776e222c2264617461223a7b2022616d6f756e74223a2031302e35302c20226e223a20393030373139393235343734303939332c20226e6f7465223a202261c3a7c3a36f22207d7d', NULL, NULL, false, true, NULL);
INSERT INTO hookrail.routing_versions VALUES ('source src_1a2e178ba7907920459efe15a14b17d9', 1799079115390311);
INSERT INTO hookrail.routing_versions VALUES ('', 1799079116066619);
INSERT INTO hookrail.routing_versions VALUES ('acme', 1799079116263793);
INSERT INTO hookrail.schema_versions VALUES (1, 1798848000000, 'CreateSchema1798848000000');
INSERT INTO hookrail.sending VALUES (1, NULL, 0);
INSERT INTO hookrail.signature_profiles VALUES ('plain', '{"hash": "sha256", "value": "{signature}", "header": "x-signature", "signed": "{body}", "encoding": "hex"}', '2027-01-04 16:11:55.224+00', '2027-01-04 16:11:55.224+00');
INSERT INTO hookrail.sources VALUES ('billing', 'src_1a2e178ba7907920459efe15a14b17d9', 'PREFIX.billing', '{"format":"json","workspace":{"constant":"acme"},"type":{"constant":"to.succeeded"},"id":{"pointer":"/id"},"data":{"pointer":"/data"}}', NULL, false, '2027-01-04 16:11:55.382+00', '2027-01-04 16:11:55.382+00');
INSERT INTO hookrail.system_ticks VALUES ('2027-01-04 16:11:50+00', 1, 2, 1, 16);
INSERT INTO hookrail.topic_offsets VALUES ('PREFIX.billing', 0, 0, 0, 'src_1a2e178ba7907920459efe15a14b17d9');
INSERT INTO hookrail.topic_offsets VALUES ('PREFIX.events', 0, 12, 1799079116080, '');
INSERT INTO hookrail.workspaces VALUES ('acme', 'Acme', '[{"role": "OWNER", "email": "owner@example.com"}]', 'ACTIVE', 'soon', 'en', 10, '2027-01-04 16:11:55.238+00', '2027-01-04 16:11:55.238+00', NULL, false);
INSERT INTO public.hookrail_outbox OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 16:11:56.24534+00', 'in-outbox', 'acme', false, '\x7b226964223a22696e2d6f7574626f78222c22776f726b7370616365223a2261636d65222c2274797065223a22746f2e737563636565646564222c226f636375727265644174223a22323032372d30312d30345431363a31313a35362e3234365a222c2264617461223a7b2022616d6f756e74223a2031302e35302c20226e223a20393030373139393235343734303939332c20226e6f7465223a202261c3a7c3a36f22207d7d', NULL, NULL, NULL);
INSERT INTO public.migrations VALUES (1, 1798848000000, 'CreateHookrailOutbox1798848000000');
SELECT pg_catalog.setval('hookrail.alerts_id_seq', 1, true);
SELECT pg_catalog.setval('hookrail.audit_entries_seq_seq', 29, true);
SELECT pg_catalog.setval('hookrail.endpoint_turn', 8, true);
SELECT pg_catalog.setval('hookrail.event_seq', 12, true);
SELECT pg_catalog.setval('hookrail.notifications_seq_seq', 6, true);
SELECT pg_catalog.setval('hookrail.rejected_events_seq_seq', 1, true);
SELECT pg_catalog.setval('hookrail.schema_versions_id_seq', 1, true);
SELECT pg_catalog.setval('public.hookrail_outbox_position_seq', 1, true);
SELECT pg_catalog.setval('public.migrations_id_seq', 1, true);
ALTER TABLE ONLY hookrail.schema_versions
    ADD CONSTRAINT "PK_22e53c095ea9eaa8f040955158f" PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.alerts
    ADD CONSTRAINT alerts_endpoint_id_kind_due_at_key UNIQUE (endpoint_id, kind, due_at);
ALTER TABLE ONLY hookrail.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.api_keys
    ADD CONSTRAINT api_keys_digest_key UNIQUE (digest);
ALTER TABLE ONLY hookrail.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.attempts_2027010400
    ADD CONSTRAINT attempts_2027010400_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.attempts_2027010500
    ADD CONSTRAINT attempts_2027010500_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.attempts_2027010600
    ADD CONSTRAINT attempts_2027010600_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.attempts_2027010700
    ADD CONSTRAINT attempts_2027010700_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.attempts_default
    ADD CONSTRAINT attempts_default_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY hookrail.delivery_partitions
    ADD CONSTRAINT delivery_partitions_pkey PRIMARY KEY (partition);
ALTER TABLE ONLY hookrail.endpoint_health
    ADD CONSTRAINT endpoint_health_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY hookrail.endpoint_hours
    ADD CONSTRAINT endpoint_hours_pkey PRIMARY KEY (endpoint_id, hour);
ALTER TABLE ONLY hookrail.endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.erased_events
    ADD CONSTRAINT erased_events_pkey PRIMARY KEY (event_seq);
ALTER TABLE ONLY hookrail.event_bodies
    ADD CONSTRAINT event_bodies_pkey PRIMARY KEY (event_seq, created_at);
ALTER TABLE ONLY hookrail.event_bodies_2027010416
    ADD CONSTRAINT event_bodies_2027010416_pkey PRIMARY KEY (event_seq, created_at);
ALTER TABLE ONLY hookrail.event_bodies_2027010417
    ADD CONSTRAINT event_bodies_2027010417_pkey PRIMARY KEY (event_seq, created_at);
ALTER TABLE ONLY hookrail.event_bodies_2027010418
    ADD CONSTRAINT event_bodies_2027010418_pkey PRIMARY KEY (event_seq, created_at);
ALTER TABLE ONLY hookrail.event_bodies_2027010419
    ADD CONSTRAINT event_bodies_2027010419_pkey PRIMARY KEY (event_seq, created_at);
ALTER TABLE ONLY hookrail.event_bodies_default
    ADD CONSTRAINT event_bodies_default_pkey PRIMARY KEY (event_seq, created_at);
ALTER TABLE ONLY hookrail.event_types
    ADD CONSTRAINT event_types_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookrail.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (workspace_id, id);
ALTER TABLE ONLY hookrail.finished_deliveries
    ADD CONSTRAINT finished_deliveries_pkey PRIMARY KEY (id, created_at);
ALTER TABLE ONLY hookrail.finished_deliveries_2027010400
    ADD CONSTRAINT finished_deliveries_2027010400_pkey PRIMARY KEY (id, created_at);
ALTER TABLE ONLY hookrail.finished_deliveries_2027010500
    ADD CONSTRAINT finished_deliveries_2027010500_pkey PRIMARY KEY (id, created_at);
ALTER TABLE ONLY hookrail.finished_deliveries_2027010600
    ADD CONSTRAINT finished_deliveries_2027010600_pkey PRIMARY KEY (id, created_at);
ALTER TABLE ONLY hookrail.finished_deliveries_2027010700
    ADD CONSTRAINT finished_deliveries_2027010700_pkey PRIMARY KEY (id, created_at);
ALTER TABLE ONLY hookrail.finished_deliveries_default
    ADD CONSTRAINT finished_deliveries_default_pkey PRIMARY KEY (id, created_at);
ALTER TABLE ONLY hookrail.idempotent_calls
    ADD CONSTRAINT idempotent_calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY hookrail.open_deliveries
    ADD CONSTRAINT open_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.operator_keys
    ADD CONSTRAINT operator_keys_digest_key UNIQUE (digest);
ALTER TABLE ONLY hookrail.operator_keys
    ADD CONSTRAINT operator_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookrail.portal_sessions
    ADD CONSTRAINT portal_sessions_digest_key UNIQUE (digest);
ALTER TABLE ONLY hookrail.portal_sessions
    ADD CONSTRAINT portal_sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.rejected_events
    ADD CONSTRAINT rejected_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.response_bodies
    ADD CONSTRAINT response_bodies_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.response_bodies_2027010416
    ADD CONSTRAINT response_bodies_2027010416_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.response_bodies_2027010417
    ADD CONSTRAINT response_bodies_2027010417_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.response_bodies_2027010418
    ADD CONSTRAINT response_bodies_2027010418_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.response_bodies_2027010419
    ADD CONSTRAINT response_bodies_2027010419_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.response_bodies_default
    ADD CONSTRAINT response_bodies_default_pkey PRIMARY KEY (delivery_id, number, created_at);
ALTER TABLE ONLY hookrail.routing_versions
    ADD CONSTRAINT routing_versions_pkey PRIMARY KEY (scope);
ALTER TABLE ONLY hookrail.sending
    ADD CONSTRAINT sending_pkey PRIMARY KEY (id);
ALTER TABLE ONLY hookrail.signature_profiles
    ADD CONSTRAINT signature_profiles_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookrail.sources
    ADD CONSTRAINT sources_id_key UNIQUE (id);
ALTER TABLE ONLY hookrail.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (name);
ALTER TABLE ONLY hookrail.system_ticks
    ADD CONSTRAINT system_ticks_pkey PRIMARY KEY (at);
ALTER TABLE ONLY hookrail.topic_offsets
    ADD CONSTRAINT topic_offsets_pkey PRIMARY KEY (source_id, topic, partition);
ALTER TABLE ONLY hookrail.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT "PK_8c82d7f526340ab734260ea46be" PRIMARY KEY (id);
ALTER TABLE ONLY public.hookrail_outbox_lease
    ADD CONSTRAINT hookrail_outbox_lease_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hookrail_outbox
    ADD CONSTRAINT hookrail_outbox_pkey PRIMARY KEY ("position");
CREATE INDEX alerts_due_at_id_idx ON hookrail.alerts USING btree (due_at, id);
CREATE INDEX api_keys_workspace_id_created_at_id_idx ON hookrail.api_keys USING btree (workspace_id, created_at, id);
CREATE INDEX audit_entries_actor_id_created_at_seq_idx ON hookrail.audit_entries USING btree (actor_id, created_at, seq);
CREATE INDEX audit_entries_created_at_seq_idx ON hookrail.audit_entries USING btree (created_at, seq);
CREATE INDEX audit_entries_workspace_id_created_at_seq_idx ON hookrail.audit_entries USING btree (workspace_id, created_at, seq);
CREATE INDEX endpoint_health_endpoint_id_idx ON hookrail.endpoint_health USING btree (endpoint_id) WHERE (held_from IS NOT NULL);
CREATE INDEX endpoint_hours_hour_idx ON hookrail.endpoint_hours USING btree (hour);
CREATE INDEX endpoint_hours_hour_idx1 ON hookrail.endpoint_hours USING btree (hour) WHERE has_failures;
CREATE INDEX endpoints_deleted_at_idx ON hookrail.endpoints USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);
CREATE INDEX endpoints_epoch_raised_at_idx ON hookrail.endpoints USING btree (epoch_raised_at) WHERE (epoch_raised_at IS NOT NULL);
CREATE INDEX endpoints_signature_profile_idx ON hookrail.endpoints USING btree (signature_profile) WHERE (signature_profile IS NOT NULL);
CREATE INDEX endpoints_workspace_id_created_at_id_idx ON hookrail.endpoints USING btree (workspace_id, created_at, id);
CREATE INDEX events_workspace_id_created_at_seq_idx ON hookrail.events USING btree (workspace_id, created_at, seq);
CREATE INDEX finished_deliveries_endpoint_id_ordering_key_created_at_eve_idx ON ONLY hookrail.finished_deliveries USING btree (endpoint_id, ordering_key, created_at, event_seq) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_202701040_endpoint_id_ordering_key_crea_idx ON hookrail.finished_deliveries_2027010400 USING btree (endpoint_id, ordering_key, created_at, event_seq) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_endpoint_id_status_created_at_event_seq_idx ON ONLY hookrail.finished_deliveries USING btree (endpoint_id, status, created_at, event_seq);
CREATE INDEX finished_deliveries_202701040_endpoint_id_status_created_at_idx ON hookrail.finished_deliveries_2027010400 USING btree (endpoint_id, status, created_at, event_seq);
CREATE INDEX finished_deliveries_endpoint_id_type_created_at_event_seq_idx ON ONLY hookrail.finished_deliveries USING btree (endpoint_id, type, created_at, event_seq);
CREATE INDEX finished_deliveries_202701040_endpoint_id_type_created_at_e_idx ON hookrail.finished_deliveries_2027010400 USING btree (endpoint_id, type, created_at, event_seq);
CREATE INDEX finished_deliveries_202701050_endpoint_id_ordering_key_crea_idx ON hookrail.finished_deliveries_2027010500 USING btree (endpoint_id, ordering_key, created_at, event_seq) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_202701050_endpoint_id_status_created_at_idx ON hookrail.finished_deliveries_2027010500 USING btree (endpoint_id, status, created_at, event_seq);
CREATE INDEX finished_deliveries_202701050_endpoint_id_type_created_at_e_idx ON hookrail.finished_deliveries_2027010500 USING btree (endpoint_id, type, created_at, event_seq);
CREATE INDEX finished_deliveries_202701060_endpoint_id_ordering_key_crea_idx ON hookrail.finished_deliveries_2027010600 USING btree (endpoint_id, ordering_key, created_at, event_seq) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_202701060_endpoint_id_status_created_at_idx ON hookrail.finished_deliveries_2027010600 USING btree (endpoint_id, status, created_at, event_seq);
CREATE INDEX finished_deliveries_202701060_endpoint_id_type_created_at_e_idx ON hookrail.finished_deliveries_2027010600 USING btree (endpoint_id, type, created_at, event_seq);
CREATE INDEX finished_deliveries_202701070_endpoint_id_ordering_key_crea_idx ON hookrail.finished_deliveries_2027010700 USING btree (endpoint_id, ordering_key, created_at, event_seq) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_202701070_endpoint_id_status_created_at_idx ON hookrail.finished_deliveries_2027010700 USING btree (endpoint_id, status, created_at, event_seq);
CREATE INDEX finished_deliveries_202701070_endpoint_id_type_created_at_e_idx ON hookrail.finished_deliveries_2027010700 USING btree (endpoint_id, type, created_at, event_seq);
CREATE INDEX finished_deliveries_default_endpoint_id_ordering_key_create_idx ON hookrail.finished_deliveries_default USING btree (endpoint_id, ordering_key, created_at, event_seq) WHERE (ordering_key IS NOT NULL);
CREATE INDEX finished_deliveries_default_endpoint_id_status_created_at_e_idx ON hookrail.finished_deliveries_default USING btree (endpoint_id, status, created_at, event_seq);
CREATE INDEX finished_deliveries_default_endpoint_id_type_created_at_eve_idx ON hookrail.finished_deliveries_default USING btree (endpoint_id, type, created_at, event_seq);
CREATE INDEX idempotent_calls_expires_at_idx ON hookrail.idempotent_calls USING btree (expires_at);
CREATE INDEX idempotent_calls_workspace_id_idx ON hookrail.idempotent_calls USING btree (workspace_id) WHERE (workspace_id IS NOT NULL);
CREATE INDEX jobs_endpoint_id_created_at_id_idx ON hookrail.jobs USING btree (endpoint_id, created_at, id);
CREATE INDEX jobs_finished_at_idx ON hookrail.jobs USING btree (finished_at);
CREATE INDEX jobs_next_step_at_idx ON hookrail.jobs USING btree (next_step_at) WHERE (status = 'RUNNING'::text);
CREATE INDEX open_deliveries_endpoint_id_created_at_event_seq_idx ON hookrail.open_deliveries USING btree (endpoint_id, created_at, event_seq) WHERE (due_at IS DISTINCT FROM created_at);
CREATE INDEX open_deliveries_endpoint_id_due_at_position_idx ON hookrail.open_deliveries USING btree (endpoint_id, due_at, "position");
CREATE INDEX open_deliveries_endpoint_id_idx ON hookrail.open_deliveries USING btree (endpoint_id) WHERE is_test;
CREATE INDEX open_deliveries_endpoint_id_ordering_key_is_ordered_expr_po_idx ON hookrail.open_deliveries USING btree (endpoint_id, ordering_key, is_ordered, ((due_at IS NULL)), "position") WHERE (ordering_key IS NOT NULL);
CREATE INDEX portal_sessions_expires_at_idx ON hookrail.portal_sessions USING btree (expires_at);
CREATE INDEX portal_sessions_workspace_id_created_at_id_idx ON hookrail.portal_sessions USING btree (workspace_id, created_at, id);
CREATE INDEX rejected_events_created_at_idx ON hookrail.rejected_events USING btree (created_at) WHERE ((body IS NOT NULL) OR (record_key IS NOT NULL) OR (headers IS NOT NULL));
CREATE INDEX rejected_events_created_at_seq_idx ON hookrail.rejected_events USING btree (created_at, seq);
CREATE INDEX rejected_events_event_id_created_at_seq_idx ON hookrail.rejected_events USING btree (event_id, created_at, seq);
CREATE INDEX rejected_events_reason_created_at_seq_idx ON hookrail.rejected_events USING btree (reason, created_at, seq);
CREATE INDEX rejected_events_seq_idx ON hookrail.rejected_events USING btree (seq) WHERE (NOT is_announced);
CREATE INDEX rejected_events_workspace_id_created_at_seq_idx ON hookrail.rejected_events USING btree (workspace_id, created_at, seq);
CREATE INDEX workspaces_created_at_id_idx ON hookrail.workspaces USING btree (created_at, id);
CREATE INDEX workspaces_id_idx ON hookrail.workspaces USING btree (id) WHERE is_being_erased;
CREATE INDEX hookrail_outbox_key_idx ON public.hookrail_outbox USING btree (key) WHERE (retry_at IS NOT NULL);
ALTER INDEX hookrail.attempts_pkey ATTACH PARTITION hookrail.attempts_2027010400_pkey;
ALTER INDEX hookrail.attempts_pkey ATTACH PARTITION hookrail.attempts_2027010500_pkey;
ALTER INDEX hookrail.attempts_pkey ATTACH PARTITION hookrail.attempts_2027010600_pkey;
ALTER INDEX hookrail.attempts_pkey ATTACH PARTITION hookrail.attempts_2027010700_pkey;
ALTER INDEX hookrail.attempts_pkey ATTACH PARTITION hookrail.attempts_default_pkey;
ALTER INDEX hookrail.event_bodies_pkey ATTACH PARTITION hookrail.event_bodies_2027010416_pkey;
ALTER INDEX hookrail.event_bodies_pkey ATTACH PARTITION hookrail.event_bodies_2027010417_pkey;
ALTER INDEX hookrail.event_bodies_pkey ATTACH PARTITION hookrail.event_bodies_2027010418_pkey;
ALTER INDEX hookrail.event_bodies_pkey ATTACH PARTITION hookrail.event_bodies_2027010419_pkey;
ALTER INDEX hookrail.event_bodies_pkey ATTACH PARTITION hookrail.event_bodies_default_pkey;
ALTER INDEX hookrail.finished_deliveries_pkey ATTACH PARTITION hookrail.finished_deliveries_2027010400_pkey;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_ordering_key_created_at_eve_idx ATTACH PARTITION hookrail.finished_deliveries_202701040_endpoint_id_ordering_key_crea_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_status_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701040_endpoint_id_status_created_at_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_type_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701040_endpoint_id_type_created_at_e_idx;
ALTER INDEX hookrail.finished_deliveries_pkey ATTACH PARTITION hookrail.finished_deliveries_2027010500_pkey;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_ordering_key_created_at_eve_idx ATTACH PARTITION hookrail.finished_deliveries_202701050_endpoint_id_ordering_key_crea_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_status_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701050_endpoint_id_status_created_at_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_type_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701050_endpoint_id_type_created_at_e_idx;
ALTER INDEX hookrail.finished_deliveries_pkey ATTACH PARTITION hookrail.finished_deliveries_2027010600_pkey;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_ordering_key_created_at_eve_idx ATTACH PARTITION hookrail.finished_deliveries_202701060_endpoint_id_ordering_key_crea_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_status_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701060_endpoint_id_status_created_at_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_type_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701060_endpoint_id_type_created_at_e_idx;
ALTER INDEX hookrail.finished_deliveries_pkey ATTACH PARTITION hookrail.finished_deliveries_2027010700_pkey;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_ordering_key_created_at_eve_idx ATTACH PARTITION hookrail.finished_deliveries_202701070_endpoint_id_ordering_key_crea_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_status_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701070_endpoint_id_status_created_at_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_type_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_202701070_endpoint_id_type_created_at_e_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_ordering_key_created_at_eve_idx ATTACH PARTITION hookrail.finished_deliveries_default_endpoint_id_ordering_key_create_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_status_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_default_endpoint_id_status_created_at_e_idx;
ALTER INDEX hookrail.finished_deliveries_endpoint_id_type_created_at_event_seq_idx ATTACH PARTITION hookrail.finished_deliveries_default_endpoint_id_type_created_at_eve_idx;
ALTER INDEX hookrail.finished_deliveries_pkey ATTACH PARTITION hookrail.finished_deliveries_default_pkey;
ALTER INDEX hookrail.response_bodies_pkey ATTACH PARTITION hookrail.response_bodies_2027010416_pkey;
ALTER INDEX hookrail.response_bodies_pkey ATTACH PARTITION hookrail.response_bodies_2027010417_pkey;
ALTER INDEX hookrail.response_bodies_pkey ATTACH PARTITION hookrail.response_bodies_2027010418_pkey;
ALTER INDEX hookrail.response_bodies_pkey ATTACH PARTITION hookrail.response_bodies_2027010419_pkey;
ALTER INDEX hookrail.response_bodies_pkey ATTACH PARTITION hookrail.response_bodies_default_pkey;
CREATE TRIGGER added AFTER INSERT ON hookrail.endpoints REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION hookrail.endpoints_added();
CREATE TRIGGER changed AFTER INSERT OR DELETE OR UPDATE ON hookrail.event_types FOR EACH STATEMENT EXECUTE FUNCTION hookrail.catalog_changed();
CREATE TRIGGER changed AFTER UPDATE ON hookrail.policies FOR EACH ROW WHEN ((new.definition <> old.definition)) EXECUTE FUNCTION hookrail.policy_changed();
CREATE TRIGGER changed AFTER UPDATE ON hookrail.signature_profiles FOR EACH ROW WHEN ((new.definition <> old.definition)) EXECUTE FUNCTION hookrail.profile_changed();
CREATE TRIGGER changed AFTER INSERT OR DELETE OR UPDATE ON hookrail.sources FOR EACH ROW EXECUTE FUNCTION hookrail.source_changed();
CREATE TRIGGER changed AFTER INSERT OR UPDATE ON hookrail.workspaces FOR EACH ROW EXECUTE FUNCTION hookrail.workspace_changed();
CREATE TRIGGER chose_policy BEFORE INSERT OR UPDATE OF policy ON hookrail.endpoints FOR EACH ROW EXECUTE FUNCTION hookrail.endpoint_chose_policy();
CREATE TRIGGER chose_policy BEFORE INSERT OR UPDATE OF policy ON hookrail.workspaces FOR EACH ROW EXECUTE FUNCTION hookrail.workspace_chose_policy();
CREATE TRIGGER inserted AFTER INSERT ON hookrail.endpoints REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION hookrail.endpoints_written();
CREATE TRIGGER order_ended AFTER UPDATE ON hookrail.endpoints FOR EACH ROW WHEN (((old.options @> '{"ordered": true}'::jsonb) AND (NOT (new.options @> '{"ordered": true}'::jsonb)))) EXECUTE FUNCTION hookrail.order_ended();
CREATE TRIGGER prepare BEFORE INSERT OR UPDATE ON hookrail.endpoints FOR EACH ROW WHEN ((current_setting('hookrail.is_rekeying'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION hookrail.prepare_endpoint();
CREATE TRIGGER recovered AFTER UPDATE OF failing_since ON hookrail.endpoint_health FOR EACH ROW WHEN (((old.failing_since IS NOT NULL) AND (new.failing_since IS NULL))) EXECUTE FUNCTION hookrail.endpoint_recovered();
CREATE TRIGGER updated AFTER UPDATE ON hookrail.endpoints REFERENCING NEW TABLE AS written FOR EACH STATEMENT WHEN ((current_setting('hookrail.is_rekeying'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION hookrail.endpoints_written();
ALTER TABLE ONLY hookrail.alerts
    ADD CONSTRAINT alerts_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES hookrail.endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.api_keys
    ADD CONSTRAINT api_keys_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES hookrail.workspaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.endpoint_health
    ADD CONSTRAINT endpoint_health_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES hookrail.endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.endpoint_hours
    ADD CONSTRAINT endpoint_hours_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES hookrail.endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.endpoints
    ADD CONSTRAINT endpoints_signature_profile_fkey FOREIGN KEY (signature_profile) REFERENCES hookrail.signature_profiles(name);
ALTER TABLE ONLY hookrail.endpoints
    ADD CONSTRAINT endpoints_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES hookrail.workspaces(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY hookrail.idempotent_calls
    ADD CONSTRAINT idempotent_calls_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES hookrail.workspaces(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.jobs
    ADD CONSTRAINT jobs_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES hookrail.endpoints(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.portal_sessions
    ADD CONSTRAINT portal_sessions_operator_key_id_fkey FOREIGN KEY (operator_key_id) REFERENCES hookrail.operator_keys(id) ON DELETE CASCADE;
ALTER TABLE ONLY hookrail.portal_sessions
    ADD CONSTRAINT portal_sessions_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES hookrail.workspaces(id) ON DELETE CASCADE;
