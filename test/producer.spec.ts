import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Injectable, Module, type DynamicModule, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { execa } from 'execa';
import { describe, expect, expectTypeOf, it, onTestFinished, vi } from 'vitest';
import { SILENCE_LIMIT_MS } from '#kafka/sockets.js';
import type { EventsTopic } from '#producer/events-topic.js';
import {
  HookrailModule,
  HookrailProducer,
  InvalidEventError,
  rawJson,
  type HookrailOptions,
  type RawJson,
} from '#producer/index.js';
import { createEventsTopic, startBrokerOutage } from './support/events-topic.js';

const paid = { workspace: 'acme', type: 'payment.paid' };

async function startApp(hookrail: DynamicModule, providers: Type[] = []) {
  @Module({ providers })
  class FeatureModule {}
  @Module({ imports: [FeatureModule, hookrail] })
  class AppModule {}
  const app = await NestFactory.createApplicationContext(AppModule, { logger: false, abortOnError: false });
  onTestFinished(() => app.close());
  return app;
}

async function startProducer({ brokers, topicPrefix }: HookrailOptions) {
  const app = await startApp(HookrailModule.forRoot({ brokers, topicPrefix }));
  return { app, producer: app.get<HookrailProducer>(HookrailProducer) };
}

describe('the producer module', () => {
  it('is injected anywhere, types its events, and resolves with the id once Kafka has the event', async () => {
    @Injectable()
    class Billing {
      constructor(readonly hookrail: HookrailProducer<{ 'payment.paid': { cents: number } }>) {}
    }
    const topic = await createEventsTopic();
    const app = await startApp(HookrailModule.forRootAsync({ useFactory: async () => topic }), [Billing]);
    const { hookrail } = app.get(Billing);

    const id = await hookrail.publish({
      workspace: 'acme',
      type: 'payment.paid',
      orderingKey: 'pay_81',
      occurredAt: new Date('2027-01-02T10:00:00Z'),
      data: { cents: 1050 },
    });

    const [record] = await topic.read();
    expect(record!.key).toBe('acme pay_81');
    expect(JSON.parse(record!.value)).toEqual({
      ...paid,
      id,
      orderingKey: 'pay_81',
      occurredAt: '2027-01-02T10:00:00.000Z',
      data: { cents: 1050 },
    });
    type Accepted = Parameters<typeof hookrail.publish>[0];
    expectTypeOf<Accepted['type']>().toEqualTypeOf<'payment.paid'>();
    expectTypeOf<Accepted['data']>().toEqualTypeOf<{ cents: number } | RawJson>();
  });

  it('passes raw JSON and big integers on exactly', async () => {
    const topic = await createEventsTopic();
    const { producer } = await startProducer(topic);
    const text = '{ "zz": 10.50,\n"2": "\\u00e3 日本" }';

    await producer.publish({ ...paid, data: rawJson(text) });
    await producer.publish({
      ...paid,
      data: { n: 9007199254740993n, amount: rawJson('10.50'), note: undefined },
    });

    const data = (await topic.read()).map(({ value }) => value.split('"data":')[1]);
    expect(data).toEqual([`${text}}`, '{"n":9007199254740993,"amount":10.50}}']);
  });

  it('rejects a bad event by its field, and sends the calls beside it', async () => {
    const topic = await createEventsTopic();
    const { producer } = await startProducer(topic);
    const loop: Record<string, unknown> = {};
    loop.self = loop;
    const faults: [object, string][] = [
      [{ workspace: '' }, 'workspace'],
      [{ type: 'two words' }, 'type'],
      [{ occurredAt: new Date('never') }, 'occurredAt'],
      [{ data: undefined }, 'data'],
      [{ data: { items: [{ price: NaN }] } }, 'data.items[0].price'],
      [{ data: [Infinity] }, 'data[0]'],
      [{ data: [undefined] }, 'data[0]'],
      [{ data: { tags: new Set(['a']) } }, 'data.tags'],
      [{ data: loop }, 'data'],
      [{ data: rawJson('1,"id":"other"') }, 'data'],
    ];

    const [first, ...errors] = await Promise.all([
      producer.publish({ ...paid, id: 'good', data: null }),
      ...faults.map(([fault]) => producer.publish({ ...paid, data: 1, ...fault }).catch((error) => error)),
    ]);

    expect(first).toBe('good');
    for (const [index, [, field]] of faults.entries()) {
      expect(errors[index]).toBeInstanceOf(InvalidEventError);
      expect(errors[index]).toMatchObject({ field, message: expect.stringContaining(field) });
    }
    await expect(producer.publish({ ...paid, data: 'x'.repeat(2 ** 20) })).rejects.toThrow('1 MiB');
    expect(await topic.read()).toHaveLength(1);
  });

  it('sends concurrent calls as one batch, in order for each key, and flushes on shutdown', async () => {
    const topic = await createEventsTopic();
    const { app, producer } = await startProducer(topic);
    const connection = await (producer as unknown as { topic: EventsTopic }).topic.publisher.connect();
    const sendBatch = vi.spyOn(connection, 'sendBatch');
    const numbers = Array.from({ length: 2000 }, (_, index) => index);

    for (const n of numbers) void producer.publish({ ...paid, orderingKey: `k${n % 5}`, data: n });
    await app.close();

    expect(sendBatch).toHaveBeenCalledOnce();
    // Or a broker that waits for its replicas would be taken for a dead one.
    expect(sendBatch.mock.calls[0]![0].timeout).toBeLessThan(SILENCE_LIMIT_MS);
    const records = await topic.read();
    for (let key = 0; key < 5; key++) {
      const arrived = records.filter((record) => record.key === `acme k${key}`);
      expect(arrived.map(({ value }) => JSON.parse(value).data)).toEqual(
        numbers.filter((n) => n % 5 === key),
      );
    }
  });

  it('lets the app start while Kafka is away, and publishes once it is back', async () => {
    const topic = await createEventsTopic();
    const outage = await startBrokerOutage();
    const { producer } = await startProducer({ ...topic, brokers: outage.brokers });

    await expect(producer.publish({ ...paid, id: 'a', data: 1 })).rejects.toMatchObject({
      name: 'PublishError',
      eventId: 'a',
      message: expect.stringContaining(`Kafka at ${outage.brokers} cannot be reached`),
    });
    outage.recover();

    expect(await producer.publish({ ...paid, id: 'a', data: 1 })).toBe('a');
  });

  it("is imported as hookrail/producer, without the server's code or libraries", async () => {
    const printLoads = `import { writeSync } from 'node:fs';
      export const load = (url, context, next) => (writeSync(1, url + ' '), next(url, context));`;
    const script = `
      const { createRequire, register } = await import('node:module');
      register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(printLoads)}`)});
      await import('hookrail/producer');
      console.log(Object.keys(createRequire(import.meta.url).cache).join());`;
    const { stdout } = await execa(process.execPath, ['--input-type=module', '--eval', script]);

    expect(stdout).toMatch(/hookrail\.producer\.js.*node_modules\/kafkajs\//);
    expect(stdout.match(/dist\/(apps|libs\/(database|egress|local-stack))\/\S+/g)).toBeNull();
    const heavy =
      /node_modules\/(pg|typeorm|fastify|undici|axios|pino|prom-client|ajv|lz4-napi|kafkajs-snappy)\//;
    expect(stdout.match(heavy)?.[1]).toBeUndefined();
  });

  it('has types that name only Nest', async () => {
    const files = new Set(['dist/libs/producer/src/index.js']);
    const packages = new Set<string>();
    for (const file of files) {
      const types = await readFile(file.replace(/js$/, 'd.ts'), 'utf8');
      for (const [, name = ''] of types.matchAll(/(?:from |import\(|types=)['"](.+?)['"]/g)) {
        if (name.startsWith('.')) files.add(join(dirname(file), name));
        else if (name.startsWith('#')) files.add(name.replace(/^#([\w-]+)/, 'dist/libs/$1/src'));
        else packages.add(name);
      }
    }

    expect(packages).toEqual(new Set(['@nestjs/common']));
  });
});
