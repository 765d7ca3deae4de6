import { statement } from '../statement.js';
import { stillOwned, type PartitionClaim } from './delivery-partitions.js';
import { IS_SENDING, PAUSED_MS } from './sending-switch.js';
import { toMs } from './sql.js';

/** A place in an endpoint's deliveries, which are in order of due time and then position. */
export interface DueCursor {
  dueAt: number;
  position: number;
}

export interface DueDelivery extends DueCursor {
  id: string;
  endpoint: string;
  bytes: number;
  isBackground: boolean;
  isLeaseExpired: boolean;
}

const dueColumns = `id, endpoint_id as endpoint, ${toMs('due_at')} as "dueAt", position, body_bytes as bytes,
  is_background as "isBackground", lease_token is not null as "isLeaseExpired"`;

/**
 * SQL for the oldest deliveries of `endpoint` that could be leased. One that is held, disabled or deleted
 * has only its tests, which are found without reading its backlog.
 */
const takeable = (condition: string, limit: string) => {
  const free = `endpoint_id = endpoint.id and ${condition} and (leased_until > now()) is not true`;
  return `(
    select ${dueColumns} from hookrail.open_deliveries
    where endpoint.is_open and ${free} and (is_test or epoch = endpoint.epoch)
    order by due_at, position limit ${limit}
  ) union all (
    select ${dueColumns} from (
      select * from hookrail.open_deliveries where not endpoint.is_open and endpoint_id = endpoint.id and is_test offset 0
    ) tests
    where ${free} order by due_at, position limit ${limit}
  )`;
};

const endpointState = (id: string) => `
  select id, partition, epoch, version, held_since is null and status = 'ACTIVE' and deleted_at is null as is_open
  from hookrail.endpoints where id = ${id} limit 1`;

export interface Refill extends DueCursor {
  endpoint: string;
  limit: number;
}

/** The next deliveries for lanes that are behind, each from its cursor. */
export const findDueDeliveries = statement<Refill[], DueDelivery>('find-due-deliveries', (given) => {
  const lane = given.table('lane', (lanes) => lanes, {
    endpoint: 'text',
    dueAt: 'timestamptz',
    position: 'bigint',
    limit: 'int',
  });
  const after = '(due_at, position) > (lane."dueAt", lane.position) and due_at <= now()';
  return `
    select due.* from ${lane},
      lateral (${endpointState('lane.endpoint')}) endpoint, lateral (${takeable(after, 'lane.limit')}) due
    where ${IS_SENDING}`;
});

export interface Overdue {
  /** The claimed partitions that no later owner has taken. */
  owned: number[];
  /** It grows as a pause of all sending ends. */
  pausedMs: number;
  /** The oldest overdue delivery of each endpoint in them. */
  deliveries: (DueDelivery & { hasJustChanged: boolean })[];
}

/** Steps through the index from one endpoint with open deliveries to the next, so a backlog costs nothing. */
export const findOverdue = statement<{ claims: PartitionClaim[]; byMs: number }, Overdue>(
  'find-overdue',
  (given) => {
    const longAgo = `now() - ${given.value('int', ({ byMs }) => byMs)} * interval '1 ms'`;
    const overdue = `due_at <= ${longAgo}`;
    return `
      with recursive busy (id) as (
        (select endpoint_id from hookrail.open_deliveries order by endpoint_id, due_at limit 1)
        union all
        select (
          select endpoint_id from hookrail.open_deliveries where endpoint_id > busy.id order by endpoint_id, due_at limit 1
        ) from busy where id is not null
      ), owned as materialized (select ${stillOwned(given, ({ claims }) => claims)} as partitions)
      select partitions as owned, ${PAUSED_MS} as "pausedMs", (
        select coalesce(json_agg(found), '[]') from (
          select due.*, endpoint.version / 1000 > ${toMs(longAgo)} as "hasJustChanged"
          from busy,
            lateral (select * from (${endpointState('busy.id')}) state where partition = any(partitions) limit 1) endpoint,
            lateral (${takeable(overdue, '1')}) due
          where ${IS_SENDING}
        ) found
      ) as deliveries
      from owned`;
  },
);
