import { UserError } from '#runtime/user-error.js';
import { migrationDataSource } from './data-source.js';
import { explainDatabaseFailure } from './failure-advice.js';

/** Migrates the tables and then runs `alongside`, while other processes that do the same wait their turn. */
export async function migrateTables(url: string, alongside: () => Promise<void>): Promise<void> {
  const dataSource = await migrationDataSource(url)
    .initialize()
    .catch((error: unknown) => {
      if (error instanceof UserError) throw error;
      const { cause, fix = '' } = explainDatabaseFailure(error);
      throw new UserError(`Cannot connect to the database at DATABASE_URL: ${cause}. ${fix}`.trim());
    });
  try {
    // TypeORM takes no lock of its own. This one ends with its connection.
    const lock = dataSource.createQueryRunner();
    await lock.query(`select pg_advisory_lock(hashtext('hookrail.migrate'))`);

    const [{ encoding, schema }] = (await lock.query(
      `select current_setting('server_encoding') as encoding, to_regnamespace('hookrail') as schema`,
    )) as [{ encoding: string; schema: string | null }];
    if (encoding !== 'UTF8') {
      throw new UserError(`The database at DATABASE_URL has the encoding ${encoding}; Hookrail needs UTF8`);
    }
    // "if not exists" would need the right to create schemas even where one has been made for Hookrail.
    if (!schema) await lock.query('create schema hookrail');
    await dataSource.runMigrations({ transaction: 'all' });
    await alongside();
  } finally {
    await dataSource.destroy();
  }
}
