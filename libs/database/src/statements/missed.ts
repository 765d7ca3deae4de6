/** What an endpoint has missed, in pages that follow the order of arrival. */
import type { Queryable } from '../database.js';
import type { Arrival } from './reopening.js';
import { toMs } from './sql.js';

/** Counting stops here, as it serves only to show progress. */
const MOST_COUNTED = 1_000_000;

export interface Stretch {
  endpoint: string;
  after: Arrival;
  untilMs: number;
}

interface Listed extends Arrival {
  eventId: string;
  type: string;
  orderingKey: string | null;
}

export interface Unsuccessful extends Listed {
  id: string;
  resendCount: number;
  state: 'ended' | 'waiting' | 'moving';
}

export interface StoredEvent extends Listed {
  occurredAtMs: number;
  hasDelivery: boolean;
  cameWhileDisabled: boolean;
}

const valuesOf = ({ endpoint, after, untilMs }: Stretch) => [
  endpoint,
  new Date(after.createdAtMs),
  after.eventSeq,
  new Date(untilMs),
];

/** Comparing rows prunes no partition, so the time is given alone too. */
const IN_SPAN = 'created_at >= $2 and created_at < $4';
const page = (seq: string, limit: number) =>
  `${IN_SPAN} and (created_at, ${seq}) > ($2, $3) order by created_at, ${seq} limit ${limit}`;

function unsuccessful(limit: number): string {
  const columns = `id, event_seq as "eventSeq", ${toMs('created_at')} as "createdAtMs", event_id as "eventId", type,
    ordering_key as "orderingKey", resend_count as "resendCount"`;
  const ended = (status: string) => `(
    select ${columns}, 'ended' as state from hookrail.finished_deliveries
    where endpoint_id = $1 and status = '${status}' and not is_test and ${page('event_seq', limit)})`;
  // Those that are moving are listed too, so that no page has to search through all of them.
  return `${ended('FAILED')} union all ${ended('CANCELLED')} union all (
    select ${columns}, case when due_at > statement_timestamp() then 'waiting' else 'moving' end from hookrail.open_deliveries
    where endpoint_id = $1 and due_at is distinct from created_at and ${page('event_seq', limit)})`;
}

const events = (limit: number) => `
  select * from hookrail.events
  where workspace_id = (select workspace_id from hookrail.endpoints where id = $1) and ${page('seq', limit)}`;

export async function findUnsuccessful(database: Queryable, stretch: Stretch, limit: number) {
  const text = `${unsuccessful(limit)} order by "createdAtMs", "eventSeq" limit ${limit}`;
  return (await database.query<Unsuccessful>(text, valuesOf(stretch))).rows;
}

export async function findStoredEvents(database: Queryable, stretch: Stretch, limit: number) {
  const found = (table: string, condition: string) =>
    `(select true from hookrail.${table} where endpoint_id = $1 and ${condition} limit 1)`;
  const ofEvent = 'created_at = event.created_at and event_seq = event.seq';
  const { rows } = await database.query<StoredEvent>(
    `select seq as "eventSeq", ${toMs('created_at')} as "createdAtMs", ${toMs('occurred_at')} as "occurredAtMs",
       id as "eventId", type, ordering_key as "orderingKey",
       coalesce(skipped ->> $1::text = 'ENDPOINT_DISABLED', false) as "cameWhileDisabled",
       coalesce(
         ${found('finished_deliveries', `type = event.type and ${ofEvent} and ${IN_SPAN}`)},
         ${found('open_deliveries', 'due_at = event.created_at and position = event.seq')},
         ${found('open_deliveries', `due_at is distinct from created_at and ${ofEvent}`)},
         false
       ) as "hasDelivery"
     from (${events(limit)}) event order by created_at, seq`,
    valuesOf(stretch),
  );
  return rows;
}

const counting = (source: string) => async (database: Queryable, stretch: Stretch) =>
  (await database.query<{ count: number }>(`select count(*) from (${source}) listed`, valuesOf(stretch)))
    .rows[0]!.count;

export const countUnsuccessful = counting(unsuccessful(MOST_COUNTED));
export const countStoredEvents = counting(events(MOST_COUNTED));
