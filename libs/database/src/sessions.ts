import pg from 'pg';
import { UserError } from '#runtime/user-error.js';

const ANSWER_WITHIN_MS = 5000;
const PROBE_ROUNDS = 4;

/** What the statements rely on, and a server, database or role may have set otherwise. */
const ASSUMED_SETTINGS = [
  // A statement that follows a lock has to see what was committed during the wait.
  "default_transaction_isolation='read committed'",
  // pg reads a time in any other style as null.
  'datestyle=iso',
  'timezone=utc',
  // Otherwise whoever may create in `public` can stand in for a built-in function.
  'search_path=pg_catalog',
  // Advisory locks are waited for, and held by sessions that do nothing else.
  'lock_timeout=0',
  'idle_session_timeout=0',
];

// In local time, pg drops the seconds of a zone's historical offset.
pg.defaults.parseInputDatesAsUTC = true;

const SHARED_SESSIONS =
  'DATABASE_URL leads to a pooler, such as PgBouncer in transaction mode, that shares server sessions ' +
  'between clients. Hookrail keeps settings, locks and prepared statements in its sessions. ' +
  'Connect to PostgreSQL directly, or set pool_mode=session for this database in PgBouncer.';

/** By URL. One probe serves a process, unless it fails. */
const probes = new Map<string | undefined, Promise<void>>();

const ask = <Row extends pg.QueryResultRow>(client: pg.ClientBase, text: string) =>
  client.query<Row>({ text, query_timeout: ANSWER_WITHIN_MS } as pg.QueryConfig);

const serverPid = async (client: pg.ClientBase) =>
  (await ask<{ pid: number }>(client, 'select pg_backend_pid() as pid')).rows[0]!.pid;

/**
 * Gives a new connection its settings. As start-up parameters, PgBouncer would refuse them or drop them in
 * silence. A session that is shared gets none, since they would pass to the pooler's other clients.
 */
export async function openSession(client: pg.ClientBase, config: pg.ClientConfig, settings: string[]) {
  // A pooler greets its clients with a process id of its own making.
  if ((await serverPid(client)) !== (client as { processID?: number }).processID) {
    const url = config.connectionString;
    if (!probes.has(url)) probes.set(url, probe(client, config));
    await probes.get(url)!.catch((error: unknown) => {
      probes.delete(url);
      throw error;
    });
  }
  await ask(client, [...ASSUMED_SETTINGS, ...settings].map((setting) => `set ${setting}`).join('; '));
}

/** Whether a pooler hands out its sessions in turn or the latest first, two clients soon see it happen. */
async function probe(first: pg.ClientBase, config: pg.ClientConfig): Promise<void> {
  const second = new pg.Client(config).on('error', () => {});
  try {
    await second.connect();
    const own = await serverPid(first);
    for (let round = 0; round < PROBE_ROUNDS; round++) {
      const isKept = (await serverPid(first)) === own && (await serverPid(second)) !== own;
      if (!isKept) throw new UserError(SHARED_SESSIONS);
    }
  } finally {
    void second.end();
  }
}
