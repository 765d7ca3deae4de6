import { LRUCache } from 'lru-cache';
import type { Database } from '../database.js';
import {
  defaultPartition,
  listPartitions,
  type PartitionedTable,
  type TimePartition,
} from '../time-partitions.js';
import type { Pass } from './pass.js';

/** Longer than a resend's transaction can stay open. */
const DROP_MARGIN_MS = 30_000;
/** Rows may outstay their time by this share of it, to go with their whole partition. */
const TOLERANCE = 0.05;
/** What is carried over is copied while deliveries wait, so it has to be little. */
const MOST_CARRIED = 1000;
const MOST_CARRIED_BYTES = 16 * 1024 * 1024;
const BLOCKS_PER_DELETE = 1000;

/** The column by which a table's rows belong to an open delivery, and that delivery's own. */
const neededBy: Record<PartitionedTable['name'], { column: string; openColumn: string } | undefined> = {
  event_bodies: { column: 'event_seq', openColumn: 'event_seq' },
  response_bodies: { column: 'delivery_id', openColumn: 'id' },
  attempts: { column: 'delivery_id', openColumn: 'id' },
  finished_deliveries: undefined,
};

/** Partitions that a long backlog keeps. Each look at one reads that whole backlog, so they get few. */
const stillNeeded = new LRUCache<string, true>({ max: 10_000 });

/** Removes a table's expired rows, but for those that unfinished deliveries need. */
export async function expirePartitions(
  database: Database,
  table: PartitionedTable,
  retentionMs: number,
  pass: Pass,
): Promise<void> {
  const { signal } = pass;
  const cutoffMs = (await database.now()) - retentionMs;
  const isSpanTooCoarse = table.spanMs > retentionMs * TOLERANCE;
  const trim = (name: string) => deleteExpiredRows(database, table, name, new Date(cutoffMs), signal);
  const remove = async (partition: TimePartition) => {
    if (stillNeeded.has(partition.name) || (await drop(database, table, partition)) === 'dropped') return;
    await trim(partition.name);
    stillNeeded.set(partition.name, true, { ttl: Math.ceil(retentionMs * TOLERANCE) });
  };

  for (const partition of await listPartitions(database, table)) {
    if (signal.aborted || partition.fromMs >= cutoffMs) break;
    if (partition.untilMs + DROP_MARGIN_MS <= cutoffMs) await pass.attempt(remove(partition));
    else if (isSpanTooCoarse) await pass.attempt(trim(partition.name));
  }
  await trim(defaultPartition(table));
}

async function drop(database: Database, table: PartitionedTable, partition: TimePartition) {
  const needed = neededBy[table.name];
  const { rows: open } = await database.general.query<{ key: unknown; bytes: number }>(
    `select distinct ${needed?.openColumn ?? 'id'} as key, body_bytes as bytes from hookrail.open_deliveries
     where $3 and created_at >= $1 and created_at < $2 limit ${MOST_CARRIED + 1}`,
    [new Date(partition.fromMs), new Date(partition.untilMs), needed !== undefined],
  );
  const bytes = table.name === 'event_bodies' ? open.reduce((sum, row) => sum + row.bytes, 0) : 0;
  if (open.length > MOST_CARRIED || bytes > MOST_CARRIED_BYTES) return 'needed';

  await database.general.transaction(async (transaction) => {
    // Deliveries queue behind this lock, so it gives way at once to a backup or a long read.
    await transaction.query(`
        set local lock_timeout = '100ms';
        set local enable_seqscan = off;
        alter table hookrail.${table.name} detach partition hookrail.${partition.name}`);
    if (needed && open.length > 0) {
      // With their span gone, these fall into the default partition.
      await transaction.query(
        `insert into hookrail.${table.name} select * from hookrail.${partition.name} where ${needed.column} = any($1)`,
        [open.map(({ key }) => key)],
      );
    }
    await transaction.query(`drop table hookrail.${partition.name}`);
  });
  return 'dropped';
}

/** Goes through a partition by its blocks, so that each statement is short and none reads a row twice. */
async function deleteExpiredRows(
  database: Database,
  table: PartitionedTable,
  partition: string,
  cutoff: Date,
  signal: AbortSignal,
): Promise<void> {
  const needed = neededBy[table.name];
  const isNeeded = needed
    ? `exists (select from hookrail.open_deliveries open where open.${needed.openColumn} = expired.${needed.column})`
    : 'false';
  const { rows } = await database.general.query<{ blocks: number }>(
    `select pg_relation_size($1) / current_setting('block_size')::int as blocks`,
    [`hookrail.${partition}`],
  );
  for (let block = 0; block < rows[0]!.blocks && !signal.aborted; block += BLOCKS_PER_DELETE) {
    await database.general.transaction(async (transaction) => {
      // Stale statistics could have every row search all open deliveries.
      await transaction.query('set local enable_nestloop = off');
      // The lock spares a body that a resend is rewriting. Without it, 18.0, 17.6 and their like would
      // delete the rewritten row, although its ctid no longer matches.
      await transaction.query(
        `delete from hookrail.${partition} where ctid = any(array(
           select ctid from hookrail.${partition} expired
           where ctid >= $1::tid and ctid < $2::tid and created_at < $3 and not ${isNeeded}
           for update skip locked
         ))`,
        [`(${block},0)`, `(${block + BLOCKS_PER_DELETE},0)`, cutoff],
      );
    });
  }
}
