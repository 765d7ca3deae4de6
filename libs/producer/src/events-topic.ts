import { recordHeaders, type EventRecord } from '#domain/event-record.js';
import { Cluster } from '#kafka/cluster.js';
import { describePublishFailure } from '#kafka/publish-failure.js';
import { Publisher } from '#kafka/publisher.js';
import type { HookrailOptions } from './hookrail.options.js';

/** A way to the events topic, with a connection of its own. */
export class EventsTopic {
  readonly publisher: Publisher;
  private readonly brokers: string[];
  private readonly topic: string;

  constructor({ brokers, topicPrefix, clientId, tls, sasl }: HookrailOptions) {
    this.brokers = String(brokers ?? '').match(/[^\s,]+/g) ?? [];
    if (this.brokers.length === 0) throw new Error('Hookrail needs `brokers`, such as "kafka:9092"');
    const cluster = new Cluster({ brokers: this.brokers, topicPrefix, clientId, tls, sasl });
    this.topic = cluster.topics.events;
    this.publisher = new Publisher(cluster);
  }

  send(records: readonly EventRecord[]): Promise<void> {
    return this.publisher.publish(
      records.map((record) => ({
        topic: this.topic,
        key: record.key,
        value: record.value,
        headers: recordHeaders(record),
      })),
    );
  }

  /** Not awaited, so that the app starts while Kafka is away. `send` connects again and reports failure. */
  warmUp(): void {
    this.publisher.connect().catch(() => {});
  }

  describeFailure(error: unknown): string {
    return describePublishFailure(error, this.brokers, this.topic);
  }
}
