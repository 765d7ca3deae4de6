/** SQL for a time as epoch milliseconds, and back. */
export const toMs = (time: string): string => `(date_part('epoch', ${time}) * 1000)::bigint`;
export const fromMs = (ms: string): string => `to_timestamp(${ms} / 1000::float8)`;

/** Rows as one array for each column, which `unnest` turns back into rows. */
export function columns<Row>(rows: readonly Row[], ...fields: (keyof Row)[]): unknown[][] {
  return fields.map((field) => rows.map((row) => row[field]));
}
