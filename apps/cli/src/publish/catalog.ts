import pg from 'pg';
import { verifyingUrl } from '#database/database.js';
import { readSchemaVersion } from '#database/schema-version.js';
import { isMissingTable } from '#database/sql-errors.js';
import { loadCatalog } from '#database/statements/routing.js';
import { Catalog } from '#domain/catalog.js';
import { UserError } from '#runtime/user-error.js';

export async function readCatalog(databaseUrl: string): Promise<Catalog> {
  const client = new pg.Client({
    connectionString: verifyingUrl(databaseUrl),
    connectionTimeoutMillis: 10_000,
  });
  client.on('error', () => {}); // The call under way rejects with the same error.
  try {
    await client.connect();
    await readSchemaVersion(client);
    return new Catalog((await loadCatalog(client)).types);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    const fix = isMissingTable(error)
      ? 'run `hookrail migrate`'
      : 'unset it to publish without checking event types';
    throw new UserError(`Cannot read the catalog at DATABASE_URL (${message || code}); ${fix}`);
  } finally {
    await client.end();
  }
}
