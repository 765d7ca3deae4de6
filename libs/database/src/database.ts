import pg from 'pg';
import { UserError } from '#runtime/user-error.js';
import { readSchemaVersion } from './schema-version.js';
import { openSession } from './sessions.js';
import { dropSilentConnections } from './silent-connections.js';

const STATEMENT_TIMEOUT_MS = 10_000;

/**
 * The delivery path's tables can grow a thousandfold before their statistics catch up. These settings leave
 * the planner nothing but the index that each statement names, which stays right at any size.
 */
const INDEXES_ONLY = [
  'enable_seqscan=off',
  'enable_bitmapscan=off',
  'enable_hashjoin=off',
  'enable_mergejoin=off',
];

/** The `bigint` columns hold counters and times, all within what a number holds exactly. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

const SESSION_SETTINGS = [
  'jit=off',
  'max_parallel_workers_per_gather=0',
  `statement_timeout=${STATEMENT_TIMEOUT_MS}`,
  // A frozen process must not keep its locks.
  'idle_in_transaction_session_timeout=8000',
];

/** pg verifies in these modes too, but prints a warning that its next major version will not. */
export const verifyingUrl = (url: string) =>
  url.includes('uselibpqcompat=true')
    ? url
    : url.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/, 'verify-full');

/** For a pool. `settings` add to those of every session, or replace them. */
export function connectionOptions(url: string, settings: string[] = []): pg.PoolConfig {
  const config: pg.ClientConfig = {
    connectionString: verifyingUrl(url),
    application_name: 'hookrail',
    types,
    keepAlive: true,
    connectionTimeoutMillis: 5000,
    // The server's timeout cannot end a connection that has gone silent.
    query_timeout: STATEMENT_TIMEOUT_MS + 2000,
  };
  // The pool awaits this, although its types do not say so.
  const onConnect = (client: pg.ClientBase): unknown =>
    openSession(client, config, [...SESSION_SETTINGS, ...settings]).then(() => readSchemaVersion(client));
  return { ...config, idleTimeoutMillis: 60_000, onConnect };
}

/**
 * Stops start-up on a pooler that shares sessions, or on a newer schema. A database that is away is no reason
 * to stop, as each later connection is checked too.
 */
export async function refuseUnfitDatabase(url: string): Promise<void> {
  const pool = new Pool(connectionOptions(url));
  try {
    (await pool.connect()).release();
  } catch (error) {
    if (error instanceof UserError) throw error;
  } finally {
    void pool.end();
  }
}

export type Queryable = Pick<pg.Pool, 'query'>;

export class Pool extends pg.Pool {
  constructor(options: pg.PoolConfig, idle?: Set<pg.PoolClient>) {
    super(options);
    // A connection that breaks is dropped, and whoever uses it next gets the error.
    this.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    dropSilentConnections(this, idle);
  }

  async transaction<Result>(work: (transaction: Queryable) => Promise<Result>): Promise<Result> {
    const client = await this.connect();
    try {
      await client.query('begin');
      const result = await work(client);
      await client.query('commit');
      client.release();
      return result;
    } catch (error) {
      // Closing rolls back, also where the connection no longer answers.
      client.release(error as Error);
      throw error;
    }
  }

  /** Does the work unless another process holds the lock of that name. */
  async ifFree(name: string, work: () => Promise<void>): Promise<void> {
    const client = await this.connect();
    const key = [`hookrail.${name}`];
    try {
      const { rows } = await client.query<{ got: boolean }>(
        'select pg_try_advisory_lock(hashtext($1)) as got',
        key,
      );
      if (rows[0]!.got) {
        await work();
        await client.query('select pg_advisory_unlock(hashtext($1))', key);
      }
      client.release();
    } catch (error) {
      client.release(error as Error);
      throw error;
    }
  }
}

/** Connections for work that goes by plain SQL. The API's TypeORM has its own. */
export class Database {
  /** For the named statements that every delivery passes through, which are planned once. */
  readonly hot: Pool;
  /** For reading bodies. Planning each read lets it lock only the partitions that it needs. */
  readonly bodies: Pool;
  /** For everything else, planned at each use. */
  readonly general: Pool;

  constructor(url: string) {
    const idle = new Set<pg.PoolClient>();
    const pool = (max: number, settings?: string[]) =>
      new Pool({ ...connectionOptions(url, settings), max }, idle);
    this.hot = pool(6, [...INDEXES_ONLY, 'plan_cache_mode=force_generic_plan']);
    this.bodies = pool(1, INDEXES_ONLY);
    this.general = pool(10);
  }

  async now(): Promise<number> {
    const { rows } = await this.general.query<{ ms: number }>(
      'select (extract(epoch from clock_timestamp()) * 1000)::float8 as ms',
    );
    return rows[0]!.ms;
  }

  async close(): Promise<void> {
    await Promise.all([this.hot.end(), this.bodies.end(), this.general.end()]);
  }
}
