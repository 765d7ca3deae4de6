import {
  Inject,
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { checkedRecord } from '../checked-record.js';
import { EventsTopic } from '../events-topic.js';
import type { OutgoingEvent } from '../outgoing-event.js';
import { OutboxStore } from './outbox-store.js';
import { OUTBOX_OPTIONS, type HookrailOutboxOptions } from './outbox.options.js';
import { Relay } from './relay.js';
import type { DataSource, EntityManager, QueryRunner } from './service-database.js';

const LONGEST_POLL_INTERVAL_MS = 3_600_000;

/** Publishes events as part of the service's own transactions. `Events` maps each event type to its data. */
@Injectable()
export class HookrailOutbox<Events = Record<string, unknown>>
  implements OnApplicationBootstrap, BeforeApplicationShutdown
{
  private readonly dataSource: DataSource;
  private readonly store: OutboxStore;
  private readonly relay: Relay | undefined;
  private readonly publishing = new WeakSet<QueryRunner>();
  private readonly subscriber = {
    afterTransactionCommit: ({ queryRunner }: { queryRunner: QueryRunner }) => {
      // A savepoint's release comes here too.
      if (!queryRunner.isTransactionActive && this.publishing.delete(queryRunner)) this.relay?.wake();
    },
  };

  constructor(@Inject(OUTBOX_OPTIONS) options: HookrailOutboxOptions) {
    const { dataSource, relay = true, pollIntervalMs = 250 } = options;
    if (!dataSource?.driver)
      throw new Error("The outbox needs `dataSource`, the service's TypeORM DataSource");
    if (!(pollIntervalMs >= 1 && pollIntervalMs <= LONGEST_POLL_INTERVAL_MS)) {
      throw new Error(`pollIntervalMs must be from 1 to ${LONGEST_POLL_INTERVAL_MS}`);
    }
    this.dataSource = dataSource;
    this.store = new OutboxStore(dataSource);
    if (relay) this.relay = new Relay(this.store, new EventsTopic(options), pollIntervalMs);
  }

  /** Writes the event in the transaction, and resolves with its id. It is sent if that commits. */
  async publish(transaction: EntityManager, event: OutgoingEvent<Events>): Promise<string> {
    return (await this.publishAll(transaction, [event]))[0]!;
  }

  /** As `publish`, in one statement. If any of the events is bad, none is written. */
  async publishAll(transaction: EntityManager, events: readonly OutgoingEvent<Events>[]): Promise<string[]> {
    const runner = transaction?.queryRunner;
    if (!runner?.isTransactionActive || runner.isReleased) {
      throw new Error('The outbox needs the EntityManager of an open transaction as its first argument');
    }
    const now = Date.now();
    const records = events.map((event) => ({
      ...checkedRecord(event, now),
      isOrdered: typeof event.orderingKey === 'string',
    }));
    this.publishing.add(runner);
    await this.store.add(runner, records);
    return records.map(({ id }) => id);
  }

  onApplicationBootstrap(): void {
    this.dataSource.subscribers.push(this.subscriber);
    this.relay?.start();
  }

  /** Before `onApplicationShutdown`, in which TypeORM's module closes the data source. */
  async beforeApplicationShutdown(): Promise<void> {
    await this.relay?.stop();
  }
}
