import type { Queryable } from './database.js';
import { migrations } from './data-source.js';
import { isMissingTable } from './sql-errors.js';

/** The names of the migrations that have yet to run. */
export async function pendingMigrations(database: Queryable): Promise<string[]> {
  const { rows } = await database
    .query<{ name: string }>('select name from hookrail.migrations')
    .catch((error: unknown) => {
      if (isMissingTable(error)) return { rows: [] };
      throw error;
    });
  return migrations.map(({ name }) => name).filter((name) => !rows.some((row) => row.name === name));
}
