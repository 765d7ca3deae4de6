import { finalStatuses, openStatuses, type DeliveryStatus } from '#domain/states.js';
import type { Queryable } from '../database.js';
import { firstInLine } from './ordering.js';

export interface LoggedDelivery {
  id: string;
  endpointId: string;
  eventSeq: number;
  eventId: string;
  type: string;
  orderingKey: string | null;
  status: DeliveryStatus;
  isTest: boolean;
  attemptCount: number;
  resendCount: number;
  createdAt: Date;
  nextAttemptAt: Date | null;
  finishedAt: Date | null;
  /** The delivery at the head of its ordering key's line, while it waits there. */
  waitingFor: string | null;
}

export interface DeliverySearch {
  workspaceId: string;
  endpointId?: string;
  statuses?: DeliveryStatus[];
  type?: string;
  orderingKey?: string;
  /** No index has event ids, so an event is found by its arrival. A test's has no `seq` to go by. */
  event?: { id: string; createdAt: Date; seq?: number };
  since?: Date;
  until?: Date;
  /** The last row of the page before. */
  after?: Pick<LoggedDelivery, 'createdAt' | 'eventSeq' | 'endpointId'>;
  limit: number;
}

export const OPEN_STATUS = `case when lease_token is not null then 'SENDING' when cycle_failures > 0 then 'RETRYING' else 'PENDING' end`;
const SHARED_COLUMNS = `id, endpoint_id as "endpointId", event_seq as "eventSeq", event_id as "eventId", type,
  ordering_key as "orderingKey", is_test as "isTest", attempt_count as "attemptCount",
  resend_count as "resendCount", created_at as "createdAt"`;

const openIn = (source: string) => `
  select ${SHARED_COLUMNS}, ${OPEN_STATUS} as status,
    case when lease_token is null then due_at end as "nextAttemptAt", null::timestamptz as "finishedAt",
    case when due_at is null then nullif((
      select id from (${firstInLine('open.endpoint_id', 'open.ordering_key')}) first
    ), id) end as "waitingFor"
  from ${source} open`;
const OPEN = openIn('hookrail.open_deliveries');
/** Deliveries that have been due since they arrived, under the names by which the due index orders them. */
const UNTRIED = openIn(`(
  select id, endpoint_id, position as event_seq, event_id, type, ordering_key, is_test, attempt_count, resend_count,
    due_at as created_at, due_at, lease_token, cycle_failures
  from hookrail.open_deliveries where due_at <= now() + interval '1 s' and coalesce(due_at = created_at, false)
)`);
const FINISHED = `
  select ${SHARED_COLUMNS}, status, null::timestamptz as "nextAttemptAt", finished_at as "finishedAt",
    null::text as "waitingFor"
  from hookrail.finished_deliveries`;

export async function findDelivery(
  database: Queryable,
  workspaceId: string,
  id: string,
): Promise<LoggedDelivery | undefined> {
  const { rows } = await database.query<LoggedDelivery>(
    `select * from (${OPEN} where id = $2 union all ${FINISHED} where id = $2) delivery
     where (select workspace_id from hookrail.endpoints where id = "endpointId") = $1
     order by "createdAt" desc limit 1`,
    [workspaceId, id],
  );
  return rows[0];
}

/**
 * A page of a workspace's log, newest first. Each endpoint gives one page from each index range that can
 * hold a match, and these are merged, so the work depends on the page and not on the log's length.
 */
export async function listDeliveries(database: Queryable, search: DeliverySearch): Promise<LoggedDelivery[]> {
  const values: unknown[] = [];
  const bind: Bind = (value) => `$${values.push(value)}`;
  const { workspaceId, endpointId, statuses, type, orderingKey } = search;
  const among = (all: readonly DeliveryStatus[]) =>
    all.filter((status) => statuses?.includes(status) ?? true);
  const [open, final] = [among(openStatuses), among(finalStatuses)];

  const limit = bind(search.limit);
  const shared = conditions(search, bind).join(' and ');
  const isOfType = type === undefined ? 'true' : `type = ${bind(type)}`;
  const page = (source: string, indexed: string, ...others: string[]) => `(
    ${source} where ${shared} and ${indexed} and ${unindexed(others.join(' and '))}
    order by created_at desc, event_seq desc limit ${limit})`;

  const ranges: string[] = [];
  if (open.length > 0) {
    const hasStatus = `${OPEN_STATUS} = any(${bind(open)})`;
    ranges.push(page(OPEN, 'due_at is distinct from created_at', isOfType, hasStatus));
    if (open.some((status) => status !== 'RETRYING')) ranges.push(page(UNTRIED, 'true', isOfType, hasStatus));
  }
  if (final.length > 0) {
    // The narrowest index leads: a key has fewer deliveries than a failing status, and that fewer than a type.
    const wanted = `${bind(final)}::text[]`;
    if (orderingKey !== undefined) {
      ranges.push(page(FINISHED, 'true', isOfType, `status = any(${wanted})`));
    } else if (type !== undefined && final.includes('SUCCEEDED')) {
      ranges.push(page(FINISHED, isOfType, `status = any(${wanted})`));
    } else {
      ranges.push(
        `select page.* from unnest(${wanted}) wanted, lateral ${page(FINISHED, 'status = wanted', isOfType)} page`,
      );
    }
  }

  const { rows } = await database.query<LoggedDelivery>(
    `select delivery.* from hookrail.endpoints endpoint, lateral (${ranges.join(' union all ')}) delivery
     where endpoint.workspace_id = ${bind(workspaceId)} ${endpointId === undefined ? '' : `and endpoint.id = ${bind(endpointId)}`}
     order by "createdAt" desc, "eventSeq" desc, "endpointId" desc limit ${limit}`,
    values,
  );
  return rows;
}

type Bind = (value: unknown) => string;

/** Hides a condition from the planner, which then neither picks an index by it nor expects it to be rare. */
const unindexed = (condition: string) => `coalesce(${condition}, false)`;

function conditions({ orderingKey, event, since, until, after }: DeliverySearch, bind: Bind): string[] {
  const all = ['endpoint_id = endpoint.id'];
  if (orderingKey !== undefined) all.push(`ordering_key = ${bind(orderingKey)}`);
  if (event) all.push(`created_at = ${bind(event.createdAt)}`, `event_id = ${bind(event.id)}`);
  if (event?.seq !== undefined) all.push(`event_seq = ${bind(event.seq)}`);
  if (since) all.push(`created_at >= ${bind(since)}`);
  if (until) all.push(`created_at < ${bind(until)}`);
  if (after) {
    const time = bind(after.createdAt);
    // The event on which the last page ended is still to come for the endpoints that sort after it.
    const seq = `${bind(after.eventSeq)}::bigint + (endpoint.id < ${bind(after.endpointId)})::int`;
    // Comparing rows prunes no partition, so the time is given alone too.
    all.push(`created_at <= ${time}`, `(created_at, event_seq) < (${time}, ${seq})`);
  }
  return all;
}
