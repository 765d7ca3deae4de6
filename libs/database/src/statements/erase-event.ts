import type { Pointer } from '#domain/pointer.js';
import type { Queryable } from '../database.js';
import { cancelDeliveries } from './cancellations.js';
import { listDeliveries } from './delivery-log.js';
import { lockEndpoints } from './health.js';

interface StoredEvent {
  workspaceId: string;
  id: string;
  seq: number;
  createdAt: Date;
}

/**
 * Erases an event's data and responses, and cancels its unfinished deliveries. The caller holds the
 * workspace's lock, so no endpoint is added meanwhile. Returns the deliveries that were waiting behind them.
 */
export async function eraseEvent(transaction: Queryable, event: StoredEvent): Promise<Pointer[]> {
  const { workspaceId, seq, createdAt } = event;
  const { rows: endpoints } = await transaction.query<{ id: string }>(
    'select id from hookrail.endpoints where workspace_id = $1',
    [workspaceId],
  );
  // Resends, jobs and late outcomes take these locks too, so each comes wholly before this or after it.
  await lockEndpoints(
    transaction,
    endpoints.map(({ id }) => id),
  );
  const deliveries = await listDeliveries(transaction, { workspaceId, event, limit: endpoints.length + 1 });
  const ids = deliveries.map(({ id }) => id);
  const heads = await cancelDeliveries(transaction, ids);
  // After the cancelling, so that it sees the response of a success that got there first.
  await transaction.query(
    `with data as (delete from hookrail.event_bodies where event_seq = $1 and created_at = $2),
       responses as (delete from hookrail.response_bodies where delivery_id = any($3) and created_at = $2)
     insert into hookrail.erased_events (event_seq) values ($1) on conflict do nothing`,
    [seq, createdAt, ids],
  );
  return heads;
}

/** Answers whether any rejected record carries the event's id. */
export async function eraseRejectedCopies(
  transaction: Queryable,
  workspaceId: string,
  eventId: string,
): Promise<boolean> {
  const { rows } = await transaction.query(
    `update hookrail.rejected_events set body = null, record_key = null, headers = null
     where workspace_id = $1 and event_id = $2 returning 1`,
    [workspaceId, eventId],
  );
  return rows.length > 0;
}
