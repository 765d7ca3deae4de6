/**
 * Statements go to TypeORM's connections directly, since its logs and errors would quote the events. Each of
 * the relay's is a transaction of its own: a frozen relay holds no lock, and a pooler has no session to keep.
 */
import { randomUUID } from 'node:crypto';
import type { Client } from 'pg';
import type { EventRecord } from '#domain/event-record.js';
import type { DataSource, QueryRunner } from './service-database.js';
import { tablesOf } from './tables.js';

const LEASE = `interval '5 seconds'`;
const RETRY_REFUSED = `interval '1 minute'`;
const MOST_BATCH_BYTES = 4 * 1024 * 1024;
const SILENCE_LIMIT_MS = 12_000;

export interface StoredRecord extends EventRecord {
  position: string;
}

export class OutboxStore {
  private readonly holder = randomUUID();
  private readonly outbox: string;
  private readonly lease: string;
  /** Every row but those that Kafka has refused lately, and those behind one with the same ordering key. */
  private readonly sendable: string;

  constructor(private readonly dataSource: DataSource) {
    ({ outbox: this.outbox, lease: this.lease } = tablesOf(dataSource));
    this.sendable = `
      from ${this.outbox} event where not exists (
        select from ${this.outbox} refused where retry_at > now() and key = event.key
          and (position = event.position or (is_ordered and position < event.position))
      ) order by position`;
  }

  async add(transaction: QueryRunner, records: (EventRecord & { isOrdered: boolean })[]): Promise<void> {
    const client = (await transaction.connect()) as Client;
    await client.query(
      `insert into ${this.outbox} (event_id, key, is_ordered, record, traceparent)
       select * from unnest($1::text[], $2::text[], $3::boolean[], $4::bytea[], $5::text[])`,
      (['id', 'key', 'isOrdered', 'value', 'traceparent'] as const).map((field) =>
        records.map((record) => record[field]),
      ),
    );
  }

  /** Takes the lease if there is work and no other relay is at it. Otherwise it writes nothing. */
  async takeLease(): Promise<boolean> {
    const taken = await this.query(
      `insert into ${this.lease} as lease (holder, expires_at) select $1, now() + ${LEASE}
       where not exists (select from ${this.lease} where holder <> $1 and expires_at > now())
         and (select true ${this.sendable} limit 1)
       on conflict (id) do update set holder = $1, expires_at = excluded.expires_at
       where lease.holder = $1 or lease.expires_at <= now() returning id`,
      [this.holder],
    );
    return taken.length > 0;
  }

  async releaseLease(): Promise<void> {
    await this.query(`update ${this.lease} set expires_at = '-infinity' where holder = $1`, [this.holder]);
  }

  /** Always from the start of the table, where a transaction that commits late leaves its events. */
  readOldest(limit: number): Promise<StoredRecord[]> {
    return this.query<StoredRecord>(
      `select position::text, event_id as id, key, record as value, traceparent from (
         select *, sum(octet_length(record)) over (order by position rows unbounded preceding) as bytes
         from (select * ${this.sendable} limit $1) oldest
       ) sized where bytes <= ${MOST_BATCH_BYTES} order by sized.position`,
      [limit],
    );
  }

  /** By id too, since a database that has just failed over may give out a position again. */
  async remove(records: StoredRecord[]): Promise<void> {
    await this.query(
      `delete from ${this.outbox} where position = any($1::bigint[])
         and (position, event_id) in (select * from unnest($1::bigint[], $2::text[]))`,
      [records.map(({ position }) => position), records.map(({ id }) => id)],
    );
  }

  async setAside({ position }: StoredRecord, refusal: string): Promise<void> {
    await this.query(
      `update ${this.outbox} set refusal = $2, retry_at = now() + ${RETRY_REFUSED} where position = $1`,
      [position, refusal],
    );
  }

  private async query<Row extends object>(text: string, values: unknown[]): Promise<Row[]> {
    const runner = this.dataSource.createQueryRunner('master');
    const client = (await runner.connect()) as Client;
    const statement = { text, values, query_timeout: SILENCE_LIMIT_MS };
    try {
      return (await client.query<Row>(statement)).rows;
    } catch (error) {
      // The connection may have gone silent, and the service must not get it from the pool.
      void client.end();
      throw error;
    } finally {
      await runner.release();
    }
  }
}
