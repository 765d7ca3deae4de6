import type { AlertKind } from '#domain/policy.js';
import type { Queryable } from '../database.js';
import type { Member } from '../entities/workspace.entity.js';

/** How long after it was due an alert is still worth sending. */
const SHELF_LIFE = `interval '3 days'`;

export interface ClaimedAlert {
  id: number;
  claim: number;
  messageId: string;
  kind: AlertKind;
  endpointId: string;
  url: string;
  failingSince: Date;
  lastError: string;
  deliveries: number;
  refusals: number;
  untold: string[] | null;
  workspaceId: string;
  workspaceName: string;
  locale: string;
  /** None if the endpoint or its workspace has been deleted. */
  members: Member[];
}

type Claim = Pick<ClaimedAlert, 'id' | 'claim'>;

/**
 * Takes due alerts for a while, holding no lock afterwards. An endpoint's alerts go in their order,
 * except that one which was refused lets the later ones pass.
 */
export async function claimAlerts(database: Queryable, most: number, forMs: number): Promise<ClaimedAlert[]> {
  const { rows } = await database.query<ClaimedAlert>({
    name: 'claim-alerts',
    text: `with due as materialized (
       select id from hookrail.alerts alert
       where due_at between now() - ${SHELF_LIFE} and now()
         and (held_until is null or held_until <= now())
         and not exists (
           select from hookrail.alerts earlier
           where earlier.endpoint_id = alert.endpoint_id and earlier.refusals = 0
             and (earlier.due_at, earlier.id) < (alert.due_at, alert.id)
         )
       order by due_at, id limit $1 for update skip locked
     )
     update hookrail.alerts alert
     set claim = claim + 1,
       held_until = now() + $2 * interval '1 ms',
       deliveries_stated = case when untold is null then deliveries else deliveries_stated end
     from due, hookrail.endpoints endpoint, hookrail.workspaces workspace
     where alert.id = due.id and endpoint.id = alert.endpoint_id and workspace.id = endpoint.workspace_id
     returning alert.id, claim, message_id as "messageId", kind, endpoint_id as "endpointId", alert.url,
       alert.failing_since as "failingSince", alert.last_error as "lastError", deliveries_stated as deliveries,
       refusals, untold, workspace.id as "workspaceId", workspace.name as "workspaceName", workspace.locale,
       case when endpoint.deleted_at is null and workspace.deleted_at is null
         then workspace.members else '[]' end as members`,
    values: [most, forMs],
  });
  return rows;
}

/** Deliveries that were added while the mail was being sent stay behind, as an alert of their own. */
export async function finishAlert(database: Queryable, { id, claim }: Claim): Promise<void> {
  const { rowCount } = await database.query(
    'delete from hookrail.alerts where id = $1 and claim = $2 and deliveries <= deliveries_stated',
    [id, claim],
  );
  if (rowCount) return;
  await database.query(
    `update hookrail.alerts
     set deliveries = deliveries - deliveries_stated, deliveries_stated = null, claim = claim + 1,
       message_id = default, held_until = null, refusals = 0, untold = null
     where id = $1 and claim = $2`,
    [id, claim],
  );
}

/** Gives an alert back as it was. */
export async function releaseAlert(database: Queryable, { id, claim }: Claim): Promise<void> {
  await database.query('update hookrail.alerts set held_until = null where id = $1 and claim = $2', [
    id,
    claim,
  ]);
}

/** Without `untold`, the next try is for the same recipients as this one. */
export async function postponeAlert(
  database: Queryable,
  { id, claim }: Claim,
  waitMs: number,
  untold?: string[],
): Promise<void> {
  await database.query(
    `update hookrail.alerts
     set held_until = now() + $3 * interval '1 ms', refusals = refusals + 1, untold = coalesce($4, untold)
     where id = $1 and claim = $2`,
    [id, claim, waitMs, untold],
  );
}

/** Deletes alerts that are too old to send or whose endpoint is gone, and returns how many. */
export async function dropStaleAlerts(database: Queryable, most: number): Promise<number> {
  const { rowCount } = await database.query(
    `delete from hookrail.alerts where id in (
       select alert.id from hookrail.alerts alert
       join hookrail.endpoints endpoint on endpoint.id = alert.endpoint_id
       join hookrail.workspaces workspace on workspace.id = endpoint.workspace_id
       where due_at < now() - ${SHELF_LIFE} or endpoint.deleted_at is not null or workspace.deleted_at is not null
       limit $1 for update of alert skip locked
     )`,
    [most],
  );
  return rowCount ?? 0;
}

export async function measureAlertQueue(database: Queryable) {
  const { rows } = await database.query<{ due: number; oldestDueAt: Date | null }>(
    'select count(*) as due, min(due_at) as "oldestDueAt" from hookrail.alerts where due_at <= now()',
  );
  return rows[0]!;
}
