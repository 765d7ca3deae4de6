import { Inject, Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { toEventRecord } from '#domain/event-record.js';
import { isRejection, readEvent } from '#domain/event.js';
import { Cluster } from '#kafka/cluster.js';
import { describePublishFailure } from '#kafka/publish-failure.js';
import { Publisher } from '#kafka/publisher.js';
import { InvalidEventError, PublishError } from './errors.js';
import { exactJson } from './exact-json.js';
import { HOOKRAIL_OPTIONS, type HookrailOptions } from './hookrail.options.js';
import type { OutgoingEvent } from './outgoing-event.js';

/** Publishes events to Hookrail. `Events` maps each event type to its data. */
@Injectable()
export class HookrailProducer<Events = Record<string, unknown>>
  implements OnModuleInit, OnApplicationShutdown
{
  private readonly brokers: string[];
  private readonly topic: string;
  private readonly publisher: Publisher;
  private hasShutDown = false;

  constructor(@Inject(HOOKRAIL_OPTIONS) { brokers, topicPrefix, clientId }: HookrailOptions) {
    this.brokers = String(brokers ?? '').match(/[^\s,]+/g) ?? [];
    if (this.brokers.length === 0) throw new Error('HookrailModule needs `brokers`, such as "kafka:9092"');
    const cluster = new Cluster({ brokers: this.brokers, topicPrefix, clientId });
    this.topic = cluster.topics.events;
    this.publisher = new Publisher(cluster);
  }

  /** Resolves with the event's id once Kafka has it. Concurrent calls share a batch, in their order. */
  async publish(event: OutgoingEvent<Events>): Promise<string> {
    const checked = readEvent(Buffer.from(exactJson(event)));
    const record = isRejection(checked) ? checked : toEventRecord(checked);
    if (isRejection(record)) throw new InvalidEventError(record.message, record.field);

    const { id, key, value } = record;
    try {
      await this.publisher.publish([{ topic: this.topic, key, value }]);
      return id;
    } catch (cause) {
      throw new PublishError(describePublishFailure(cause, this.brokers, this.topic), id, { cause });
    } finally {
      // Another provider's shutdown hook may publish after ours. An open socket would keep the process alive.
      if (this.hasShutDown) await this.publisher.close();
    }
  }

  onModuleInit(): void {
    // Not awaited, so that the app starts while Kafka is away. `publish` connects again and reports failure.
    this.publisher.connect().catch(() => {});
  }

  async onApplicationShutdown(): Promise<void> {
    this.hasShutDown = true;
    await this.publisher.close();
  }
}
