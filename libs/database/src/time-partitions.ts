import { HOUR_MS } from '#domain/attempt-figures.js';
import type { Database } from './database.js';
import { isCheckViolation, isLockTimeout } from './sql-errors.js';

const DAY_MS = 24 * HOUR_MS;
const PARTITIONS_AHEAD = 3;

/**
 * Tables that expire by dropping whole spans of arrival time. Each also has a default partition, so that
 * no insert can fail for want of one, and so that unfinished work has a place once its span is gone.
 */
export const partitionedTables = [
  { name: 'event_bodies', clock: 'body', spanMs: HOUR_MS },
  { name: 'response_bodies', clock: 'body', spanMs: HOUR_MS },
  { name: 'finished_deliveries', clock: 'log', spanMs: DAY_MS },
  { name: 'attempts', clock: 'log', spanMs: DAY_MS },
] as const;

export type PartitionedTable = (typeof partitionedTables)[number];

export interface TimePartition {
  name: string;
  fromMs: number;
  untilMs: number;
}

export const defaultPartition = (table: PartitionedTable): string => `${table.name}_default`;

/** The partition that holds a time. It is named for its first hour in UTC, as in `attempts_2027010200`. */
export function partitionAt(table: PartitionedTable, timeMs: number): TimePartition {
  const fromMs = timeMs - (timeMs % table.spanMs);
  const hour = new Date(fromMs).toISOString().slice(0, 13).replace(/\D/g, '');
  return { name: `${table.name}_${hour}`, fromMs, untilMs: fromMs + table.spanMs };
}

/** Oldest first, without the default one. */
export async function listPartitions(database: Database, table: PartitionedTable): Promise<TimePartition[]> {
  const { rows } = await database.general.query<{ hour: string }>(
    `select right(relname, 10) as hour from pg_inherits join pg_class on oid = inhrelid
     where inhparent = $1::regclass and relname ~ '_[0-9]{10}$' order by hour`,
    [`hookrail.${table.name}`],
  );
  return rows.map(({ hour }) =>
    partitionAt(table, Date.parse(hour.replace(/(....)(..)(..)(..)/, '$1-$2-$3T$4:00Z'))),
  );
}

export async function ensurePartitions(database: Database): Promise<void> {
  const nowMs = await database.now();
  for (const table of partitionedTables) {
    const existing = new Set((await listPartitions(database, table)).map(({ name }) => name));
    for (let ahead = 0; ahead <= PARTITIONS_AHEAD; ahead++) {
      const partition = partitionAt(table, nowMs + ahead * table.spanMs);
      if (!existing.has(partition.name)) await createPartition(database, table, partition);
    }
  }
}

export async function createPartition(
  database: Database,
  table: PartitionedTable,
  { name, fromMs, untilMs }: TimePartition,
): Promise<void> {
  const [from, until] = [fromMs, untilMs].map((ms) => new Date(ms).toISOString());
  // Bodies are read by key and soon dropped. Vacuuming them after inserts would only write each page again.
  const storage = table.clock === 'body' ? 'with (autovacuum_vacuum_insert_threshold = -1)' : '';
  try {
    await database.general.transaction(async (transaction) => {
      await transaction.query(`select pg_advisory_xact_lock(hashtext('hookrail.partitions'))`);
      const { rows } = await transaction.query(
        `select from pg_tables where schemaname = 'hookrail' and tablename = $1`,
        [name],
      );
      if (rows.length > 0) return;
      // Attaching, unlike creating in place, does not lock the parent against reads and writes.
      await transaction.query(`
        set local lock_timeout = '100ms';
        create table hookrail.${name} (like hookrail.${table.name} including all) ${storage};
        alter table hookrail.${table.name} attach partition hookrail.${name} for values from ('${from}') to ('${until}')`);
    });
  } catch (error) {
    // The default partition already has rows of this span, and keeps it; or it is busy, and a later call tries.
    if (!isCheckViolation(error) && !isLockTimeout(error)) throw error;
  }
}
