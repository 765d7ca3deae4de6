/** Fills the tables directly, as publishing a million events would take minutes. */
import type { Stack } from '../test/support/stack.js';

/** The sizes of log that are compared. */
export const [FEW, MANY] = [1000, 1_000_000];

/** Rows numbered `from` to `to`, dealt out to a workspace's endpoints. Higher numbers are older. */
const ROWS = `
  select n, 1e9::bigint - n as seq, 'whd_' || md5($1 || n) as id, 'seeded-' || n as event_id,
    endpoints[1 + n % cardinality(endpoints)] as endpoint_id, 'key-' || n % 10 as ordering_key,
    case when n % 7 = 0 then 'payment.refunded' else 'payment.paid' end as type,
    $4::timestamptz - n * interval '1 ms' as created_at
  from generate_series($2::int, $3::int) n,
    (select array_agg(id) as endpoints from hookrail.endpoints where workspace_id = $1) workspace`;

const EVENTS = `
  insert into hookrail.events (seq, created_at, occurred_at, workspace_id, id, type, digest)
  select seq, created_at, created_at, $1, event_id, type, '' from row`;

/** Or the database would still be writing the rows out while the next figure is taken. */
async function settle(stack: Stack): Promise<void> {
  await stack.sql('vacuum analyze');
  await stack.sql('checkpoint');
}

export async function seedLog(
  stack: Stack,
  workspace: string,
  from: number,
  to: number,
  newest: Date,
): Promise<void> {
  await stack.sql(
    `with row as (${ROWS}), events as (${EVENTS}),
     rejected as (
       insert into hookrail.rejected_events (id, created_at, topic, partition, record_offset, record_time_ms, reason,
         message, workspace_id, event_id, is_truncated, is_announced)
       select id, created_at, 'seeded', 0, n, 0, 'UNKNOWN_TYPE', 'Seeded', $1, event_id, false, true
       from row where n % 10 = 0
     )
     insert into hookrail.finished_deliveries (id, endpoint_id, event_seq, event_id, type, ordering_key, is_test,
       resend_count, created_at, finished_at, status, attempt_count, started_at, duration_ms, response_status, stock_body)
     select id, endpoint_id, seq, event_id, type, ordering_key, false, 0, created_at, created_at,
       case when n % 11 = 0 then 'FAILED' else 'SUCCEEDED' end, 1, created_at, 5, 200, 'ok'
     from row`,
    [workspace, from, to, newest],
  );
  await settle(stack);
}

/** Deliveries that have failed once and are due again in an hour. They are never sent, so they get no body. */
export async function seedRetries(stack: Stack, workspace: string, count: number): Promise<void> {
  await stack.sql(
    `insert into hookrail.open_deliveries (id, endpoint_id, event_seq, position, event_id, type, created_at, due_at,
       attempt_count, cycle_failures, epoch, body_bytes)
     select id, endpoint_id, seq, seq, event_id, type, created_at, created_at + interval '1 hour', 1, 1, 0, 1024
     from (${ROWS}) row`,
    [workspace, 1, count, new Date()],
  );
  await settle(stack);
}
