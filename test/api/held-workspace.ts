import pg from 'pg';
import type { Stack } from '../support/stack.js';
import { until } from '../support/until.js';

/** Locks a workspace's row until it is released, which holds a `POST /endpoints` in the middle of its work. */
export async function holdWorkspace(stack: Stack, workspace: string) {
  const client = new pg.Client(stack.env.DATABASE_URL);
  await client.connect();
  await client.query('begin');
  await client.query('select from hookrail.workspaces where id = $1 for no key update', [workspace]);
  const waiters = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  return {
    waitForRequest: () => until('a request to be held', async () => (await stack.sql(waiters)).length > 0),
    release: () => client.end(),
  };
}
