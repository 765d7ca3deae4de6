import { Logger } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { DataSource } from 'typeorm';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  HookrailOutbox,
  HookrailOutboxModule,
  rawJson,
  type HookrailOutboxOptions,
  type OutgoingEvent,
} from '#producer/index.js';
import { OutboxStore } from '#producer/outbox/outbox-store.js';
import { createEventsTopic, startBrokerOutage } from './support/events-topic.js';
import { isOutboxEmpty, openServiceDatabase } from './support/outbox.js';
import { freshSettings } from './support/stack.js';
import { until } from './support/until.js';

const paid = { workspace: 'acme', type: 'payment.paid', data: 1 };
const NEVER_POLLS = { pollIntervalMs: 3_600_000 };

async function startService(topicConfig?: Record<string, string>) {
  const [topic, { DATABASE_URL: url }] = await Promise.all([createEventsTopic(topicConfig), freshSettings()]);
  const database = await openServiceDatabase(url);
  onTestFinished(() => database.destroy());
  const errors = vi.spyOn(Logger.prototype, 'error').mockImplementation(() => {});
  onTestFinished(() => errors.mockRestore());

  async function startInstance(options?: Partial<HookrailOutboxOptions>) {
    const module = HookrailOutboxModule.forRoot({ ...topic, dataSource: database, ...options });
    const app = await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false });
    onTestFinished(() => app.close());
    const outbox = app.get<HookrailOutbox>(HookrailOutbox);
    const commit = (...events: Partial<OutgoingEvent>[]) =>
      (options?.dataSource ?? database).transaction((transaction) =>
        outbox.publishAll(
          transaction,
          events.map((event) => ({ ...paid, ...event })),
        ),
      );
    return { app, outbox, commit };
  }

  const ids = async () => (await topic.read()).map(({ value }) => JSON.parse(value).id as string);
  return {
    url,
    topic,
    database,
    startInstance,
    ids,
    errors: () => errors.mock.calls.join('\n'),
    drained: () => until('the outbox to be empty', () => isOutboxEmpty(database)),
  };
}

async function begin(database: DataSource) {
  const runner = database.createQueryRunner();
  onTestFinished(() => runner.release());
  await runner.startTransaction();
  return runner;
}

describe('the outbox', () => {
  it('sends an event as soon as it is committed, as it was when written', async () => {
    const { topic, database, startInstance, drained } = await startService();
    const { outbox } = await startInstance(NEVER_POLLS);
    const text = '{ "zz": 10.50,\n"2": "\\u0000 \\u00e3 日本", "n": 9007199254740993 }';

    const before = Date.now();
    const [id, after] = await database.transaction(async (transaction) => {
      const event = { ...paid, orderingKey: 'pay_81', data: rawJson(text) };
      return [await transaction.transaction((nested) => outbox.publish(nested, event)), Date.now()] as const;
    });
    await drained();

    const [record] = await topic.read();
    expect(record!.key).toBe('acme pay_81');
    expect(record!.value.split('"data":')[1]).toBe(`${text}}`);
    const { id: sentId, occurredAt } = JSON.parse(record!.value);
    expect(sentId).toBe(id);
    expect(Date.parse(occurredAt)).toSatisfy((time: number) => time >= before && time <= after);
  });

  it('never sends what is rolled back, and sends what commits after later events have gone', async () => {
    const { database, startInstance, drained, ids } = await startService();
    const { outbox, commit } = await startInstance();
    const [late, undone] = [await begin(database), await begin(database)];
    await outbox.publish(late.manager, { ...paid, id: 'late' });
    await outbox.publish(undone.manager, { ...paid, id: 'undone' });
    await commit({ id: 'prompt' });
    await drained();

    await undone.rollbackTransaction();
    await late.commitTransaction();
    await drained();

    expect([...new Set(await ids())]).toEqual(['prompt', 'late']);
  });

  it('refuses a bad event, a missing transaction and bad options, and quotes no event in an error', async () => {
    const { database, startInstance } = await startService();
    const { outbox, commit } = await startInstance({ relay: false });

    await expect(commit({}, { type: 'two words' })).rejects.toMatchObject({
      name: 'InvalidEventError',
      field: 'type',
    });
    await expect(commit({ orderingKey: 'a\0' })).rejects.toMatchObject({ field: 'orderingKey' });
    await expect(commit({ data: 'x'.repeat(2 ** 20) })).rejects.toThrow('1 MiB');
    await expect(outbox.publish(database.manager, paid)).rejects.toThrow('open transaction');
    const ended = await database.transaction(async (transaction) => transaction);
    await expect(outbox.publish(ended, paid)).rejects.toThrow('open transaction');
    await expect(startInstance({ dataSource: undefined })).rejects.toThrow('dataSource');
    await expect(startInstance({ pollIntervalMs: 0 })).rejects.toThrow('pollIntervalMs');

    await database.undoLastMigration();
    const error = await commit({ data: 'private' }).catch((thrown) => thrown);
    expect(error.message).toContain('hookrail_outbox');
    expect(error).not.toHaveProperty('parameters');
  });

  it('keeps order for each key among many instances', async () => {
    const { topic, startInstance, drained } = await startService();
    const instances = await Promise.all([1, 2, 3].map(() => startInstance({ pollIntervalMs: 5 })));
    const keys = ['a', 'b', 'c', 'd'];
    const numbers = Array.from({ length: 600 }, (_, index) => index);

    await Promise.all(
      keys.map(async (orderingKey) => {
        for (let n = 0; n < numbers.length; n += 20) {
          await instances[n % 3]!.commit(...numbers.slice(n, n + 20).map((data) => ({ orderingKey, data })));
        }
      }),
    );
    await drained();

    const records = await topic.read();
    for (const key of keys) {
      const arrived = records.filter((record) => record.key === `acme ${key}`);
      expect([...new Set(arrived.map(({ value }) => JSON.parse(value).data))]).toEqual(numbers);
    }
  });

  it('lets one relay work at a time, on a batch bounded by bytes, and takes over from one that stalls', async () => {
    const { database, startInstance, drained, ids } = await startService({ 'max.message.bytes': '4194304' });
    const { commit } = await startInstance({ relay: false });
    const [stalled, other] = [new OutboxStore(database), new OutboxStore(database)];
    expect(await stalled.takeLease()).toBe(false);
    const written = await commit(...Array.from({ length: 5 }, () => ({ data: 'x'.repeat(1_000_000) })));

    expect(await stalled.takeLease()).toBe(true);
    await database.query(`update hookrail_outbox_lease set expires_at = 'infinity'`);
    expect(await other.takeLease()).toBe(false);
    expect(await stalled.readOldest(100)).toHaveLength(4);
    await expect(database.undoLastMigration()).rejects.toThrow('still has events');

    await stalled.takeLease();
    await startInstance();
    await drained();
    expect([...new Set(await ids())]).toEqual(written);
  });

  it('takes events while Kafka is away, and carries on after that and after losing its connections', async () => {
    const { database, startInstance, ids, errors } = await startService();
    const outage = await startBrokerOutage();
    const { commit } = await startInstance({ brokers: outage.brokers });

    await commit({ id: 'a' }, { id: 'b' });
    await until('the outage to be logged', () => errors().includes('cannot be reached'));
    const runner = await begin(database);
    await runner.query(
      `select pg_terminate_backend(pid, 20000) from pg_stat_activity
       where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend'`,
    );
    await runner.commitTransaction();
    outage.recover();

    await until('the outbox to be empty', () => isOutboxEmpty(database).catch(() => false));
    expect([...new Set(await ids())]).toEqual(['a', 'b']);
  });

  it('keeps a record that Kafka refuses, and holds back only its own ordering key', async () => {
    const { database, startInstance, drained, ids, errors } = await startService({
      'max.message.bytes': '10000',
    });
    const { commit } = await startInstance();
    const data = 'private'.repeat(2000);
    const rows = () => database.query('select event_id, refusal from hookrail_outbox order by position');

    await commit(
      { id: 'before', orderingKey: 'a' },
      { id: 'large', orderingKey: 'a', data },
      { id: 'behind', orderingKey: 'a' },
      { id: 'keyless-large', data },
      { id: 'keyless' },
      { id: 'other', orderingKey: 'b' },
    );
    await until('the others to be sent', async () => (await rows()).length === 3);

    const refusal = expect.stringContaining('refused the write');
    expect(await rows()).toEqual([
      { event_id: 'large', refusal },
      { event_id: 'behind', refusal: null },
      { event_id: 'keyless-large', refusal },
    ]);
    expect(new Set(await ids())).toEqual(new Set(['before', 'keyless', 'other']));
    expect(errors()).toContain('Event large stays in the outbox');
    expect(errors()).not.toContain('private');

    await database.query('delete from hookrail_outbox where refusal is not null');
    await drained();
    expect(await ids()).toContain('behind');
  });

  it("uses the data source's schema, and sends what is waiting as it shuts down", async () => {
    const { url, database, startInstance, ids } = await startService();
    await database.query('create schema "Shop"');
    const dataSource = await openServiceDatabase(url, 'Shop');
    onTestFinished(() => dataSource.destroy());
    const { app } = await startInstance({ dataSource, ...NEVER_POLLS });
    const { commit } = await startInstance({ dataSource, relay: false });

    await commit({ id: 'last' });
    await app.close();

    await until('the outbox to be empty', () => isOutboxEmpty(dataSource, '"Shop".hookrail_outbox'));
    expect(await ids()).toContain('last');
  });
});
