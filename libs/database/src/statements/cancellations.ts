import type { Pointer } from '#domain/pointer.js';
import type { Pool, Queryable } from '../database.js';
import { lockEndpoints } from './health.js';
import { logUnknownOutcomes } from './leases.js';
import { promoteHeads, type Line } from './ordering.js';
import { logUnsuccessful } from './outcomes.js';

/** Small enough to hold its locks only briefly. */
const CANCEL_CHUNK = 2000;

/** Tests outlive a disabling, but not a deletion. */
const IS_STALE = `endpoint_id = endpoint.id and (endpoint.deleted_at is not null or (epoch < endpoint.epoch and not is_test))`;

/** A request that is open to a disabled endpoint is left to end, since it may yet succeed. */
const IS_CANCELLABLE = `${IS_STALE} and (endpoint.deleted_at is not null or (leased_until > now()) is not true)`;

const withAny = (condition: string) => `
  select id from hookrail.endpoints endpoint where epoch_raised_at is not null
    and (select true from hookrail.open_deliveries where ${condition} order by due_at, position limit 1)`;

export async function findEndpointsToCancel(database: Queryable): Promise<string[]> {
  return (await database.query<{ id: string }>(withAny(IS_CANCELLABLE))).rows.map(({ id }) => id);
}

export async function hasStaleDeliveries(database: Queryable, endpoint: string): Promise<boolean> {
  return (await database.query(`${withAny(IS_STALE)} and id = $1`, [endpoint])).rows.length > 0;
}

/**
 * Cancels a chunk of the deliveries of disabled and deleted endpoints, whose locks the caller holds.
 * Returns the newer deliveries that were waiting behind them.
 */
export function cancelStaleDeliveries(transaction: Queryable, endpointIds: string[]): Promise<Pointer[]> {
  const stale = `
    select stale.id from hookrail.endpoints endpoint, lateral (
      select id from hookrail.open_deliveries where ${IS_CANCELLABLE}
      order by due_at, position limit $1 for update skip locked
    ) stale
    where endpoint.id = any($2) limit $1`;
  return cancel(transaction, stale, [CANCEL_CHUNK, endpointIds]);
}

/** The same for those of these deliveries that are unfinished, even with a request open. */
export const cancelDeliveries = (transaction: Queryable, ids: string[]): Promise<Pointer[]> =>
  cancel(transaction, 'select id from hookrail.open_deliveries where id = any($1) order by id for update', [
    ids,
  ]);

async function cancel(transaction: Queryable, selectIds: string, values: unknown[]): Promise<Pointer[]> {
  const { rows: lines } = await transaction.query<Line>(
    `with cancelled as (
       delete from hookrail.open_deliveries where id = any(array(${selectIds})) returning *
     ), unknown as (${logUnknownOutcomes('cancelled')}), logged as (${logUnsuccessful('cancelled', 'CANCELLED')})
     select distinct endpoint_id as endpoint, ordering_key as "orderingKey" from cancelled where is_ordered`,
    values,
  );
  return promoteHeads(transaction, lines);
}

export const cancelChunkOf = (pool: Pool, endpoint: string): Promise<Pointer[]> =>
  pool.transaction(async (transaction) => {
    await lockEndpoints(transaction, [endpoint]);
    return cancelStaleDeliveries(transaction, [endpoint]);
  });

/** Stops watching endpoints with nothing left to cancel, once no router can still be inserting for them. */
export async function settleEpochs(database: Queryable): Promise<void> {
  await database.query(
    `update hookrail.endpoints set epoch_raised_at = null where id = any(array(
       select id from hookrail.endpoints endpoint
       where epoch_raised_at < now() - interval '1 minute'
         and (select true from hookrail.open_deliveries where ${IS_STALE} limit 1) is null
       limit 100 for no key update skip locked
     ))`,
  );
}
