import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { takeNotifications } from '#database/statements/notifications.js';
import { versionHeader } from '#domain/record-version.js';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { Routine } from '#runtime/routine.js';

const MOST_AT_ONCE = 500;

/** Moves notifications from the database to their topic, one dispatcher at a time. */
@Injectable()
export class NotificationRelay implements OnModuleInit, OnApplicationShutdown {
  private readonly routine = new Routine('publish notifications', 1000, () => this.relay());
  /** Its own, so that trouble with this topic fails no pointers. */
  private readonly publisher: Publisher;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
  ) {
    this.publisher = new Publisher(cluster);
  }

  onModuleInit(): void {
    this.routine.start();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.routine.stop();
    await this.publisher.close();
  }

  private relay(): Promise<number | void> {
    return this.database.general.transaction(async (transaction) => {
      const notifications = await takeNotifications(transaction, MOST_AT_ONCE);
      await this.publisher.publish(
        notifications.map((notification) => ({
          topic: this.cluster.topics.notifications,
          key: notification.endpointId,
          value: Buffer.from(JSON.stringify(notification)),
          headers: versionHeader,
        })),
      );
      return notifications.length === MOST_AT_ONCE ? 0 : undefined;
    });
  }
}
