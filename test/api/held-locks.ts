import pg from 'pg';
import type { Stack } from '../support/stack.js';
import { until } from '../support/until.js';

const WAITERS = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;

/** Runs a statement and keeps its locks until it is released, which commits it. */
export async function hold(stack: Stack, statement: string, values: unknown[]) {
  const client = new pg.Client(stack.env.DATABASE_URL);
  await client.connect();
  await client.query('begin');
  await client.query(statement, values);
  return {
    waitForRequest: (count = 1) =>
      until('a request to be held', async () => (await stack.sql(WAITERS)).length >= count),
    async release() {
      await client.query('commit');
      await client.end();
    },
  };
}

/** Holds a `POST /endpoints` in the middle of its work. */
export const holdWorkspace = (stack: Stack, workspace: string) =>
  hold(stack, 'select from hookrail.workspaces where id = $1 for no key update', [workspace]);
