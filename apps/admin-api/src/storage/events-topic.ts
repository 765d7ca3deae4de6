import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { EventRecord } from '#domain/event-record.js';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { reportFault } from '#runtime/log.js';
import { Readiness } from '#runtime/readiness.js';
import { Problem } from '../problems/problem.js';

/** The publisher's own retries take over a minute when a broker has gone silent. */
const PUBLISH_TIMEOUT_MS = 15_000;

@Injectable()
export class EventsTopic implements OnModuleInit, OnApplicationShutdown {
  private readonly publisher: Publisher;
  private probing: Promise<unknown> | undefined;

  constructor(
    private readonly cluster: Cluster,
    readiness: Readiness,
  ) {
    this.publisher = new Publisher(cluster);
    readiness.add('kafka', () => this.probe());
  }

  onModuleInit(): void {
    this.publisher.connect().catch((error: unknown) => reportFault('Cannot connect to Kafka', error));
  }

  onApplicationShutdown(): Promise<void> {
    return this.publisher.close();
  }

  /** Resolves once Kafka has the records. */
  async publish(records: readonly EventRecord[]): Promise<void> {
    const topic = this.cluster.topics.events;
    let timer;
    try {
      await new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(new Error('No answer')), PUBLISH_TIMEOUT_MS);
        this.publisher
          .publish(records.map(({ key, value }) => ({ topic, key, value })))
          .then(resolve, reject);
      });
    } catch (error) {
      reportFault('Cannot publish to Kafka', error);
      throw new Problem(
        'SERVICE_UNAVAILABLE',
        'Kafka did not confirm the events; those with an id are safe to send again',
      );
    } finally {
      clearTimeout(timer);
    }
  }

  /** Probes that overlap share one connection. */
  private async probe(): Promise<void> {
    this.probing ??= this.cluster
      .withAdmin((admin) => admin.fetchTopicMetadata({ topics: [this.cluster.topics.events] }))
      .finally(() => (this.probing = undefined));
    await this.probing;
  }
}
