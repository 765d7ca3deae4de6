import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { wakeUp, type Pointer } from '#domain/pointer.js';
import { Cluster } from '#kafka/cluster.js';
import { duePointerRecords } from '#kafka/pointer-records.js';
import { Publisher } from '#kafka/publisher.js';
import { reportFault } from '#runtime/log.js';

/** Tells senders of work that has been committed. No answer waits for this: the sweep finds the work too. */
@Injectable()
export class Pointers implements OnApplicationShutdown {
  private readonly publisher: Publisher;

  constructor(private readonly cluster: Cluster) {
    this.publisher = new Publisher(cluster);
  }

  announce(pointers: Pointer[]): void {
    this.publisher
      .publish(duePointerRecords(this.cluster.topics, pointers))
      .catch((error: unknown) =>
        reportFault('Cannot publish pointers; the sweep will find their deliveries', error),
      );
  }

  /** Has the lanes of a workspace's endpoints, or of one of them, look for what waited while they were held. */
  async wake(database: EntityManager, workspaceId: string, endpointId?: string): Promise<void> {
    const endpoints: { id: string; partition: number }[] = await database.query(
      `select id, partition from hookrail.endpoints
       where workspace_id = $1 and id = coalesce($2, id) and held_since is null and deleted_at is null`,
      [workspaceId, endpointId],
    );
    this.announce(endpoints.map(({ id, partition }) => wakeUp(id, partition)));
  }

  onApplicationShutdown(): Promise<void> {
    return this.publisher.close();
  }
}
