import type { Pool, Queryable } from '../database.js';
import { columns } from './sql.js';

/** A column of values that the keyring has sealed, each for its row's `id`. */
export interface SealedColumn {
  title: string;
  table: string;
  column: string;
  /** SQL for the rows whose value may still be opened. */
  inUse: string;
}

export const sealedColumns: SealedColumn[] = [
  { title: 'Endpoint credentials', table: 'endpoints', column: 'credentials', inUse: 'deleted_at is null' },
  {
    title: 'Answers kept for Idempotency-Key',
    table: 'idempotent_calls',
    column: 'answer',
    inUse: 'answer is not null and expires_at > now()',
  },
];

export interface SealedValue {
  id: string;
  sealed: Buffer;
}

export async function readSealed(
  database: Queryable,
  { table, column, inUse }: SealedColumn,
  afterId: string,
  most: number,
): Promise<SealedValue[]> {
  const { rows } = await database.query<SealedValue>(
    `select id, ${column} as sealed from hookrail.${table} where id > $1 and ${inUse} order by id limit $2`,
    [afterId, most],
  );
  return rows;
}

/**
 * Replaces the values that are still as they were read, and returns how many. It passes over locked rows,
 * so it waits for nobody and can be part of no deadlock.
 */
export function replaceSealed(
  pool: Pool,
  { table, column }: SealedColumn,
  values: (SealedValue & { resealed: Buffer })[],
): Promise<number> {
  return pool.transaction(async (transaction) => {
    // The content stays the same, so triggers need not make routers and senders read it again.
    await transaction.query(`set local hookrail.is_rekeying = 'on'`);
    const { rowCount } = await transaction.query(
      `update hookrail.${table} stored set ${column} = given.resealed
       from unnest($1::text[], $2::bytea[], $3::bytea[]) given (id, sealed, resealed)
       where stored.id = given.id and stored.${column} = given.sealed and stored.id = any(array(
         select id from hookrail.${table} where id = any($1) for no key update skip locked
       ))`,
      columns(values, 'id', 'sealed', 'resealed'),
    );
    return rowCount ?? 0;
  });
}
