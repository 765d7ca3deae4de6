import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { lockUnannouncedRejections, markRejectionsAnnounced } from '#database/statements/rejections.js';
import { versionHeader } from '#domain/record-version.js';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { Routine } from '#runtime/routine.js';

const LEFTOVER_CHECK_MS = 10_000;

/** Copies rejected records from the database to their topic, out of the way of the records behind them. */
@Injectable()
export class RejectionAnnouncer implements OnModuleInit, OnApplicationShutdown {
  private readonly routine = new Routine('publish rejected records', LEFTOVER_CHECK_MS, () =>
    this.announce(),
  );
  /** Its own, so that trouble with the rejected topic fails no pointers. */
  private readonly publisher: Publisher;

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
  ) {
    this.publisher = new Publisher(cluster);
  }

  wake(): void {
    this.routine.wake();
  }

  onModuleInit(): void {
    this.routine.start();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.routine.stop();
    await this.publisher.close();
  }

  private announce(): Promise<void> {
    return this.database.general.transaction(async (transaction) => {
      const rejections = await lockUnannouncedRejections(transaction);
      if (rejections.length === 0) return;
      await this.publisher.publish(
        rejections.map(({ id, key, body, reason, message, isTruncated }) => ({
          topic: this.cluster.topics.rejected,
          key,
          value: body ?? Buffer.alloc(0),
          headers: {
            ...versionHeader,
            'hookrail-id': id,
            'hookrail-reason': reason,
            'hookrail-message': message,
            'hookrail-truncated': String(isTruncated),
          },
        })),
      );
      await markRejectionsAnnounced(
        transaction,
        rejections.map(({ id }) => id),
      );
      this.wake();
    });
  }
}
