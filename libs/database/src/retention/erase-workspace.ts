import type { Database, Queryable } from '../database.js';
import { awaitRouters } from '../statements/routing.js';
import { spanOf } from '../statements/sql.js';

const CHUNK = 2000;
const ITS_ENDPOINTS = 'endpoint_id = any(array(select id from hookrail.endpoints where workspace_id = $1))';

type Step = (transaction: Queryable, workspace: string) => Promise<number>;

/** Deletes a chunk of deliveries with their attempts, their responses and, for tests, their own bodies. */
const deliveriesIn =
  (table: string): Step =>
  async (transaction, workspace) => {
    const { rows } = await transaction.query<{ id: string; seq: number; at: Date; isTest: boolean }>(
      `select id, event_seq as seq, created_at as at, is_test as "isTest" from hookrail.${table}
       where ${ITS_ENDPOINTS} limit ${CHUNK} for update`,
      [workspace],
    );
    const ids = rows.map(({ id }) => id);
    await deleteArrivals(transaction, table, 'id', ids, rows);
    await deleteArrivals(transaction, 'attempts', 'delivery_id', ids, rows);
    await deleteArrivals(transaction, 'response_bodies', 'delivery_id', ids, rows);
    const tests = rows.filter(({ isTest }) => isTest);
    await deleteArrivals(
      transaction,
      'event_bodies',
      'event_seq',
      tests.map(({ seq }) => seq),
      tests,
    );
    return rows.length;
  };

const events: Step = async (transaction, workspace) => {
  const { rows } = await transaction.query<{ seq: number; at: Date }>(
    `delete from hookrail.events where ctid = any(array(
       select ctid from hookrail.events where workspace_id = $1 order by created_at limit ${CHUNK}
     )) returning seq, created_at as at`,
    [workspace],
  );
  await deleteArrivals(
    transaction,
    'event_bodies',
    'event_seq',
    rows.map(({ seq }) => seq),
    rows,
  );
  return rows.length;
};

const rowsOf =
  (table: string): Step =>
  async (transaction, workspace) => {
    const { rowCount } = await transaction.query(
      `delete from hookrail.${table} where id = any(array(
         select id from hookrail.${table} where workspace_id = $1 limit ${CHUNK}
       ))`,
      [workspace],
    );
    return rowCount ?? 0;
  };

/** Open deliveries come first, since one that finishes meanwhile moves on to the next table. */
const steps = [
  deliveriesIn('open_deliveries'),
  deliveriesIn('finished_deliveries'),
  events,
  rowsOf('rejected_events'),
  rowsOf('endpoints'),
  rowsOf('notifications'),
];

async function deleteArrivals(
  database: Queryable,
  table: string,
  column: string,
  keys: unknown[],
  rows: { at: Date }[],
) {
  if (keys.length === 0) return;
  const times = rows.map(({ at }) => at.getTime());
  await database.query(
    `delete from hookrail.${table} where ${column} = any($1) and created_at between $2 and $3`,
    [keys, ...spanOf(times)],
  );
}

/** Erases what a deleted workspace has stored, a chunk at a time, until it is done or the signal aborts. */
export async function eraseWorkspace(database: Database, id: string, signal: AbortSignal): Promise<void> {
  await awaitRouters(database.general);
  for (let index = 0; index < steps.length;) {
    if (signal.aborted) return;
    const deleted = await database.general.transaction(async (transaction) => {
      // Another process may have finished, and the id may be in use again.
      const { rowCount } = await transaction.query(
        'select from hookrail.workspaces where id = $1 and is_being_erased for no key update',
        [id],
      );
      if (!rowCount) return undefined;
      await transaction.query('set local enable_seqscan = off');
      const count = await steps[index]!(transaction, id);
      if (count === 0 && index === steps.length - 1) {
        await transaction.query('update hookrail.workspaces set is_being_erased = false where id = $1', [id]);
      }
      return count;
    });
    if (deleted === undefined) return;
    if (deleted === 0) index++;
  }
}

export async function eraseDeletedWorkspaces(database: Database, signal: AbortSignal): Promise<void> {
  const { rows } = await database.general.query<{ id: string }>(
    'select id from hookrail.workspaces where is_being_erased',
  );
  for (const { id } of rows) await eraseWorkspace(database, id, signal);
}
