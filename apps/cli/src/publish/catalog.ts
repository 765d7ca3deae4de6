import pg from 'pg';
import { hasErrorCode } from '#local-stack/files.js';
import { UserError } from '#runtime/user-error.js';

const UNDEFINED_TABLE = '42P01';

export async function readCatalog(databaseUrl: string): Promise<Set<string>> {
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: 10_000 });
  client.on('error', () => {}); // The call under way rejects with the same error.
  try {
    await client.connect();
    const { rows } = await client.query<{ name: string }>('select name from hookrail.event_types');
    return new Set(rows.map(({ name }) => name));
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const fix = hasErrorCode(error, UNDEFINED_TABLE)
      ? 'run `hookrail migrate`'
      : 'unset it to publish without checking event types';
    throw new UserError(`Cannot read the catalog at DATABASE_URL (${message || code}); ${fix}`);
  } finally {
    await client.end();
  }
}
