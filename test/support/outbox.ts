import { DataSource } from 'typeorm';
import { CreateHookrailOutbox } from '#producer/index.js';

/** A service's own database, with the outbox's migration run. */
export function openServiceDatabase(url: string, schema?: string): Promise<DataSource> {
  const migrations = [CreateHookrailOutbox];
  const options = { url, schema, migrations, migrationsRun: true, poolErrorHandler: () => {} };
  return new DataSource({ type: 'postgres', ...options }).initialize();
}

export async function isOutboxEmpty(database: DataSource, table = 'hookrail_outbox'): Promise<boolean> {
  return (await database.query<unknown[]>(`select from ${table} limit 1`)).length === 0;
}
