import type { QueryRunner } from './service-database.js';
import { tablesOf } from './tables.js';

const tablesFor = (runner: QueryRunner) => tablesOf(runner.dataSource ?? runner.connection!);

/** Add it to the service's `migrations`. */
export class CreateHookrailOutbox {
  readonly name = 'CreateHookrailOutbox1798848000000';

  async up(runner: QueryRunner): Promise<void> {
    const { outbox, lease } = tablesFor(runner);
    await runner.query(`
      create table ${outbox} (
        position bigint generated always as identity primary key,
        created_at timestamptz not null default now(),
        event_id text not null,
        key text not null,
        is_ordered boolean not null,
        record bytea not null,
        traceparent text,
        refusal text,
        retry_at timestamptz
      ) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
      create index on ${outbox} (key) where retry_at is not null;

      -- Unlogged, so that taking the lease waits for no disk.
      create unlogged table ${lease} (
        id boolean primary key default true check (id),
        holder uuid not null,
        expires_at timestamptz not null
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    const { outbox, lease } = tablesFor(runner);
    const unsent = (await runner.query(`select from ${outbox} limit 1`)) as unknown[];
    if (unsent.length > 0) throw new Error(`${outbox} still has events; relay or delete them first`);
    await runner.query(`drop table ${outbox}, ${lease}`);
  }
}
