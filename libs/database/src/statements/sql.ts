/** SQL for a time as epoch milliseconds, and back. */
export const toMs = (time: string): string => `(date_part('epoch', ${time}) * 1000)::bigint`;
export const fromMs = (ms: string): string => `to_timestamp(${ms} / 1000::float8)`;

/** Rows as one array for each column, which `unnest` turns back into rows. */
export function columns<Row>(rows: readonly Row[], ...fields: (keyof Row)[]): unknown[][] {
  return fields.map((field) => rows.map((row) => row[field]));
}

/** A due time of now. Rounding could put it after the lease that follows at once. */
export const NOW = `date_trunc('milliseconds', statement_timestamp())`;

/** SQL that returns the open deliveries that a statement wrote as pointers. */
export const AS_POINTER = `
  returning id as delivery, endpoint_id as endpoint, ${toMs('due_at')} as "dueAt", body_bytes as bytes,
    is_background as "isBackground", (select partition from hookrail.endpoints where id = endpoint_id) as partition`;

/** The first and last of some arrival times, by which the planner leaves out the other partitions. */
export const spanOf = (timesMs: number[]): [Date, Date] => [
  new Date(Math.min(...timesMs)),
  new Date(Math.max(...timesMs)),
];

/** SQL for whether an event's bodies were erased on request. */
export const isErased = (seq: string): string =>
  `coalesce((select true from hookrail.erased_events where event_seq = ${seq}), false)`;

/** SQL for whether an endpoint's options ask for order. */
export const asksForOrder = (options: string): string => `${options} @> '{"ordered":true}'`;
