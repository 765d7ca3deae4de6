import type pg from 'pg';
import { UserError } from '#runtime/user-error.js';
import { isMissingTable } from './sql-errors.js';

/** A schema's version is the number of migrations that have run. */
export const SCHEMA_VERSION = 1;

type Connection = Pick<pg.Pool, 'query'>;

/** 0 before the first migration. It throws on a schema that this release would misread. */
export async function readSchemaVersion(database: Connection): Promise<number> {
  const version = await database
    .query<{ count: number }>('select count(*)::int from hookrail.schema_versions')
    .then(({ rows }) => rows[0]!.count)
    .catch((error: unknown) => {
      if (isMissingTable(error)) return 0;
      throw error;
    });
  if (version <= SCHEMA_VERSION) return version;
  throw new UserError(
    `The database has schema version ${version}, and this release of Hookrail knows versions up to ` +
      `${SCHEMA_VERSION}. Run the release that migrated it, or a later one`,
  );
}

export async function assertMigrated(database: Connection): Promise<void> {
  if ((await readSchemaVersion(database)) < SCHEMA_VERSION)
    throw new Error('Not migrated; run hookrail migrate');
}
