import type { Queryable } from '../database.js';
import { statement, type Parameters } from '../statement.js';
import { stillOwned, type PartitionClaim } from './delivery-partitions.js';
import { PAUSED_MS_IF_SENDING } from './sending-switch.js';
import { toMs } from './sql.js';

export interface LeaseTerms {
  /** New for each lease, and the same when one is repeated or renewed. */
  token: number;
  claims: PartitionClaim[];
  /** The endpoints as the sender knows them. One that has changed since gets nothing. */
  endpoints: { id: string; version: number; leaseMs: number }[];
}

export interface LeasedDelivery {
  id: string;
  eventSeq: number;
  createdAtMs: number;
  eventId: string;
  type: string;
  orderingKey: string | null;
  isTest: boolean;
  isOrdered: boolean;
  attemptCount: number;
  resendCount: number;
  cycleFailures: number;
  cycleStartedMs: number | null;
  isBackground: boolean;
  /** Null unless this is a retry. */
  retryDueAtMs: number | null;
}

/** Not `now()`, the transaction's start, since which it may have waited seconds for locks. */
const LEASED_AT = 'statement_timestamp()';

/**
 * SQL for the parts of taking a lease. The statement must begin with `allowed`, which finds the endpoints that
 * are unchanged and still this sender's.
 */
export function leasing<Input>(given: Parameters<Input>, terms: (input: Input) => LeaseTerms | undefined) {
  const known = given.table('known', (input) => terms(input)?.endpoints ?? [], {
    id: 'text',
    version: 'bigint',
    leaseMs: 'int',
  });
  const endpoints = '(select endpoints from allowed)';
  return {
    allowed: `allowed as materialized (
      select jsonb_object_agg(known.id, jsonb_build_array("leaseMs", endpoint.open_epoch)) as endpoints
      from ${known}, lateral (
        select case when held_since is null then epoch end as open_epoch from hookrail.endpoints
        where id = known.id and version + ${PAUSED_MS_IF_SENDING} = known.version
          and partition = any(${stillOwned(given, (input) => terms(input)?.claims ?? [])})
        limit 1
      ) endpoint
    )`,
    endpoints,
    token: given.value('bigint', (input) => terms(input)?.token),
    since: LEASED_AT,
    until: (endpoint: string) => `${LEASED_AT} + (${endpoints} -> ${endpoint} -> 0)::int * interval '1 ms'`,
    /** Null while the endpoint is held. */
    openEpoch: (endpoint: string) => `(${endpoints} -> ${endpoint} ->> 1)::int`,
  };
}

type LeaseRequest = LeaseTerms & { ids: string[] };

/** Leases those of the deliveries that are due by the database's clock, free, and still this sender's to send. */
export const leaseDeliveries = statement<LeaseRequest, LeasedDelivery>('lease-deliveries', (given) => {
  const { allowed, endpoints, token, since, until, openEpoch } = leasing(given, (request) => request);
  // "is true" keeps the other conditions away from the indexes, so that rows are always found by id.
  return `
    with ${allowed}
    update hookrail.open_deliveries
    set lease_token = ${token}, leased_at = ${since}, leased_until = ${until('endpoint_id')}
    where id = any(${given.array('text', ({ ids }) => ids)}) and (
      due_at <= now() and coalesce(lease_token, ${token}) = ${token}
      and case when is_test then ${endpoints} ? endpoint_id else ${openEpoch('endpoint_id')} = epoch end
    ) is true
    returning id, event_seq as "eventSeq", ${toMs('created_at')} as "createdAtMs", event_id as "eventId", type,
      ordering_key as "orderingKey", is_test as "isTest", is_ordered as "isOrdered", attempt_count as "attemptCount",
      resend_count as "resendCount", cycle_failures as "cycleFailures", cycle_started_ms as "cycleStartedMs",
      is_background as "isBackground", case when cycle_failures > 0 then ${toMs('due_at')} end as "retryDueAtMs"`;
});

export const NO_LEASE = 'lease_token = null, leased_at = null, leased_until = null';

export interface HeldLease {
  id: string;
  token: number;
}

/** SQL for whether an open delivery is one of these, and still has its lease. */
export function isStillLeased<Input>(given: Parameters<Input>, read: (input: Input) => HeldLease[]): string {
  const ids = given.array('text', (input) => read(input).map(({ id }) => id));
  const tokens = given.array('bigint', (input) => read(input).map(({ token }) => token));
  // Neither a join nor a second indexed condition, so that the planner has one choice.
  return `id = any(${ids}) and coalesce((id, lease_token) in (select unnest(${ids}), unnest(${tokens})), false)`;
}

/** Ends leases whose requests never left. No attempt is spent. */
export const giveBackLeases = statement<HeldLease[], never>(
  'give-back-leases',
  (given) => `update hookrail.open_deliveries set ${NO_LEASE} where ${isStillLeased(given, (all) => all)}`,
);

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
