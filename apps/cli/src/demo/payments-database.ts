import { Pool } from '#database/database.js';

const NAME = 'payments';

/** The URL of the payments example's own database, which is made beside Hookrail's on the first run. */
export async function ensurePaymentsDatabase(hookrailUrl: string): Promise<string> {
  const pool = new Pool({ connectionString: hookrailUrl });
  try {
    const { rowCount } = await pool.query('select from pg_database where datname = $1', [NAME]);
    if (rowCount === 0) await pool.query(`create database ${NAME}`);
  } finally {
    await pool.end();
  }
  return new URL(NAME, hookrailUrl).href;
}
