import type { Queryable } from '../database.js';
import { logUnknownOutcomes } from './leases.js';
import { logUnsuccessful } from './outcomes.js';

/** Small enough to hold its locks only briefly. */
export const CANCEL_CHUNK = 2000;

/** Tests outlive a disabling, but not a deletion. */
const IS_STALE = `endpoint_id = endpoint.id and (endpoint.deleted_at is not null or (epoch < endpoint.epoch and not is_test))`;

/**
 * Cancels a chunk of the deliveries of disabled and deleted endpoints: of all, or of those named. A request
 * that is open to a disabled endpoint is left to end, since it may yet succeed.
 */
export async function cancelStaleDeliveries(database: Queryable, endpointIds?: string[]): Promise<number> {
  const { rowCount } = await database.query(
    `with cancelled as (
       delete from hookrail.open_deliveries where id = any(array(
         select stale.id from hookrail.endpoints endpoint, lateral (
           select id from hookrail.open_deliveries
           where ${IS_STALE} and (endpoint.deleted_at is not null or (leased_until > now()) is not true)
           order by due_at, position limit $1 for update skip locked
         ) stale
         where endpoint.epoch_raised_at is not null and ($2::text[] is null or endpoint.id = any($2))
         limit $1
       ))
       returning *
     ), unknown as (${logUnknownOutcomes('cancelled')})
     ${logUnsuccessful('cancelled', 'CANCELLED')}`,
    [CANCEL_CHUNK, endpointIds],
  );
  return rowCount ?? 0;
}

/** Stops watching endpoints with nothing left to cancel, once no router can still be inserting for them. */
export async function settleEpochs(database: Queryable): Promise<void> {
  await database.query(
    `update hookrail.endpoints set epoch_raised_at = null where id = any(array(
       select id from hookrail.endpoints endpoint
       where epoch_raised_at < now() - interval '1 minute'
         and (select true from hookrail.open_deliveries where ${IS_STALE} limit 1) is null
       order by workspace_id limit 100 for no key update skip locked
     ))`,
  );
}
