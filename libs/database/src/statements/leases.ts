import type { Queryable } from '../database.js';
import { stillOwned, type PartitionClaim } from './delivery-partitions.js';
import { columns, toMs } from './sql.js';

export interface LeaseRequest {
  /** New for each lease, and the same when one is repeated or renewed. */
  token: number;
  claims: PartitionClaim[];
  deliveries: string[];
  /** Their endpoints as the sender knows them. One that has changed since gets nothing. */
  endpoints: { id: string; version: number; leaseMs: number }[];
}

export interface LeasedDelivery {
  id: string;
  eventSeq: number;
  createdAtMs: number;
  eventId: string;
  type: string;
  isTest: boolean;
  attemptCount: number;
  resendCount: number;
  cycleFailures: number;
  cycleStartedMs: number | null;
}

// "is true" keeps conditions away from the indexes, so that rows are always found by id.
const leaseText = `
  with allowed as materialized (
    select jsonb_object_agg(known.id, jsonb_build_array(known.lease_ms, endpoint.open_epoch)) as endpoints
    from unnest($5::text[], $6::bigint[], $7::int[]) known (id, version, lease_ms), lateral (
      select case when held_since is null then epoch end as open_epoch from hookrail.endpoints
      where id = known.id and version = known.version and partition = any(${stillOwned('$2', '$3')})
      limit 1
    ) endpoint
  )
  update hookrail.open_deliveries
  set lease_token = $1, leased_at = now(),
    leased_until = now() + ((select endpoints from allowed) -> endpoint_id -> 0)::int * interval '1 ms'
  where id = any($4) and (
    due_at <= now() and coalesce(lease_token, $1) = $1 and case
      when is_test then (select endpoints from allowed) ? endpoint_id
      else ((select endpoints from allowed) -> endpoint_id ->> 1)::int = epoch
    end
  ) is true
  returning id, event_seq as "eventSeq", ${toMs('created_at')} as "createdAtMs", event_id as "eventId", type,
    is_test as "isTest", attempt_count as "attemptCount", resend_count as "resendCount",
    cycle_failures as "cycleFailures", cycle_started_ms as "cycleStartedMs"`;

/** Leases those of the deliveries that are due by the database's clock, free, and still this sender's to send. */
export async function leaseDeliveries(database: Queryable, request: LeaseRequest): Promise<LeasedDelivery[]> {
  const { token, claims, deliveries, endpoints } = request;
  const { rows } = await database.query<LeasedDelivery>({
    name: 'lease-deliveries',
    text: leaseText,
    values: [
      token,
      ...columns(claims, 'partition', 'epoch'),
      deliveries,
      ...columns(endpoints, 'id', 'version', 'leaseMs'),
    ],
  });
  return rows;
}

export const NO_LEASE = 'lease_token = null, leased_at = null, leased_until = null';

/** Ends leases whose requests never left. No attempt is spent. */
export async function giveBackLeases(database: Queryable, token: number, ids: string[]): Promise<void> {
  await database.query(
    `update hookrail.open_deliveries set ${NO_LEASE} where id = any($2) and lease_token = $1`,
    [token, ids],
  );
}

/** SQL that logs the attempts under way in a set of open deliveries, should their outcomes never come. */
export const logUnknownOutcomes = (source: string): string => `
  insert into hookrail.attempts (delivery_id, number, created_at, started_at, error_code, error_message)
  select id, attempt_count + 1, created_at, leased_at, 'OUTCOME_UNKNOWN',
    'The outcome was not recorded; the receiver may or may not have got this request'
  from ${source} where lease_token is not null
  on conflict do nothing`;

/** Frees deliveries whose sender went away. Their attempt is numbered, but does not count as a failure. */
export async function abandonExpiredLeases(database: Queryable, ids: string[]): Promise<number> {
  const { rowCount } = await database.query(
    `with expired as (
       select * from hookrail.open_deliveries where id = any($1) and leased_until <= now() for update skip locked
     ), logged as (${logUnknownOutcomes('expired')})
     update hookrail.open_deliveries set ${NO_LEASE}, attempt_count = attempt_count + 1
     where id = any(array(select id from expired))`,
    [ids],
  );
  return rowCount ?? 0;
}
