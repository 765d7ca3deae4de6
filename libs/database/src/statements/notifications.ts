import type { Queryable } from '../database.js';
import { statement } from '../statement.js';

export interface NewNotification {
  type: 'endpoint.failing' | 'endpoint.disabled' | 'delivery.exhausted';
  endpoint: string;
  /** JSON. */
  data: string;
}

export interface Notification {
  id: string;
  type: NewNotification['type'] | 'endpoint.recovered';
  occurredAt: Date;
  workspaceId: string;
  endpointId: string;
  data: object;
}

/** The caller holds the endpoints' locks. A trigger queues `endpoint.recovered`. */
export const queueNotifications = statement<NewNotification[], object>('queue-notifications', (given) => {
  const queued = given.table('queued', (all) => all, { type: 'text', endpoint: 'text', data: 'json' });
  return `
    insert into hookrail.notifications (type, workspace_id, endpoint_id, data)
    select type, (select workspace_id from hookrail.endpoints where id = endpoint), endpoint, data
    from ${queued} order by ordinal`;
});

/** Deletes the oldest, for good once the transaction commits. It gets none while another one has some. */
export async function takeNotifications(transaction: Queryable, most: number): Promise<Notification[]> {
  const turn = await transaction.query(
    `select where pg_try_advisory_xact_lock(hashtext('hookrail.notifications'))`,
  );
  if (!turn.rowCount) return [];
  const { rows } = await transaction.query<Notification>(
    `with taken as (
       delete from hookrail.notifications
       where seq = any(array(select seq from hookrail.notifications order by seq limit $1)) returning *
     )
     select id, type, occurred_at as "occurredAt", workspace_id as "workspaceId", endpoint_id as "endpointId", data
     from taken order by seq`,
    [most],
  );
  return rows;
}
