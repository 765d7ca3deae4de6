import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { recordHeaders, type EventRecord } from '#domain/event-record.js';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { reportFault } from '#runtime/log.js';
import { pause, withinTime } from '#runtime/persist.js';
import { Readiness } from '#runtime/readiness.js';
import { Problem } from '../problems/problem.js';

/** Long enough for the publisher to replace a connection that has gone silent. */
const PUBLISH_TIMEOUT_MS = 20_000;
const SUSPECT_AFTER_MS = 300;
const PROBE_TIMEOUT_MS = 1800;
const RECHECK_MS = 250;

@Injectable()
export class EventsTopic implements OnModuleInit, OnApplicationShutdown {
  private publisher: Publisher;
  private readonly stopping = new AbortController();
  private readonly waiting = new Set<(error: unknown) => void>();
  private probing: Promise<void> | undefined;
  private isAway = false;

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
    this.stopping.abort();
    return this.publisher.close();
  }

  /** Resolves once Kafka has the records. While Kafka is known to be away, it fails at once. */
  async publish(records: readonly EventRecord[]): Promise<void> {
    if (this.isAway) throw new Problem('SERVICE_UNAVAILABLE', 'Kafka is unreachable; nothing was published');
    const topic = this.cluster.topics.events;
    let timer, giveUp!: (error: unknown) => void;
    try {
      await new Promise((resolve, reject) => {
        giveUp = reject;
        timer = setTimeout(() => {
          this.waiting.add(giveUp);
          void this.probe().catch(() => {});
          timer = setTimeout(() => reject(new Error('No answer')), PUBLISH_TIMEOUT_MS);
        }, SUSPECT_AFTER_MS);
        this.publisher
          .publish(
            records.map((record) => ({
              topic,
              key: record.key,
              value: record.value,
              headers: recordHeaders(record),
            })),
          )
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
      this.waiting.delete(giveUp);
    }
  }

  /** Probes that overlap share one connection. After a failure they go on until one works. */
  private probe(): Promise<void> {
    return (this.probing ??= this.askForTopic()
      .then(
        () => {
          this.isAway = false;
        },
        (error: unknown) => {
          if (!this.isAway) void this.watchOutage();
          for (const giveUp of this.waiting) giveUp(error);
          throw error;
        },
      )
      .finally(() => (this.probing = undefined)));
  }

  private async watchOutage(): Promise<void> {
    const { signal } = this.stopping;
    // Its records were all refused. Were it kept, its last retry could fail those that come after the outage.
    void this.publisher.close();
    this.publisher = new Publisher(this.cluster);
    for (this.isAway = true; this.isAway && !signal.aborted; await this.probe().catch(() => {})) {
      await pause(RECHECK_MS, signal);
    }
  }

  /** A broker that has just started describes the topic before it serves it, so this asks each leader. */
  private askForTopic(): Promise<unknown> {
    const asked = this.cluster.withAdmin((admin) => admin.fetchTopicOffsets(this.cluster.topics.events), {
      retry: { retries: 2 },
    });
    return withinTime(asked, PROBE_TIMEOUT_MS);
  }
}
