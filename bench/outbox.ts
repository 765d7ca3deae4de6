import { HookrailOutbox, HookrailProducer, rawJson, type OutgoingEvent } from '#producer/index.js';
import { isOutboxEmpty, openServiceDatabase } from '../test/support/outbox.js';
import { TYPE, unique } from '../test/support/stack.js';
import { until } from '../test/support/until.js';
import { payments } from './bodies.js';
import type { Workload } from './workload.js';

const EVENTS_PER_CALL = 1000;
const KEYS = 1000;

async function perSecond(count: number, work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (count * 1000) / (performance.now() - start);
}

async function inCalls(count: number, publish: (events: OutgoingEvent[]) => Promise<unknown>) {
  for (let done = 0; done < count; done += EVENTS_PER_CALL) {
    const events = Array.from({ length: Math.min(EVENTS_PER_CALL, count - done) }, (_, index) => ({
      workspace: 'shop',
      type: TYPE,
      orderingKey: `pay_${(done + index) % KEYS}`,
      data: rawJson(`{${payments[index % payments.length]}`),
    }));
    await publish(events);
  }
}

/** How fast one relay moves a backlog to Kafka, beside the producer that goes there directly. */
const outbox: Workload = {
  async round({ stack }, count) {
    // Both rates end at Kafka, so nothing reads the events.
    await stack.dispatcher.stop();
    const kafka = { brokers: stack.env.KAFKA_BROKERS, topicPrefix: stack.env.HOOKRAIL_TOPIC_PREFIX };
    const name = unique('shop');
    await stack.sql(`create database ${name}`);
    const dataSource = await openServiceDatabase(new URL(name, stack.env.DATABASE_URL).href);
    const producer = new HookrailProducer(kafka);
    const service = new HookrailOutbox({ ...kafka, dataSource });
    const publish = (events: OutgoingEvent[]) => Promise.all(events.map((event) => producer.publish(event)));
    const write = (events: OutgoingEvent[]) =>
      dataSource.transaction((transaction) => service.publishAll(transaction, events));

    try {
      await inCalls(Math.ceil(count / 5), publish);
      const direct = await perSecond(count, () => inCalls(count, publish));
      const written = await perSecond(count, () => inCalls(count, write));
      const relayed = await perSecond(count, () => {
        service.onApplicationBootstrap();
        return until('the outbox to be empty', () => isOutboxEmpty(dataSource), 600_000);
      });
      return {
        'per second': relayed,
        'direct/s': direct,
        ratio: relayed / direct,
        'written/s': written,
      };
    } finally {
      await Promise.all([producer.onApplicationShutdown(), service.beforeApplicationShutdown()]);
      await dataSource.destroy();
    }
  },
};

export const outboxWorkloads: Record<string, Workload> = { outbox };
