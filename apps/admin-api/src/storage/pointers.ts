import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { wakeUp, type Pointer } from '#domain/pointer.js';
import { Cluster } from '#kafka/cluster.js';
import { DuePointers } from '#kafka/due-pointers.js';
import { Publisher } from '#kafka/publisher.js';

/** Tells senders of work that has been committed. No answer waits for this. */
@Injectable()
export class Pointers implements OnApplicationShutdown {
  private readonly publisher: Publisher;
  private readonly due: DuePointers;

  constructor(cluster: Cluster) {
    this.publisher = new Publisher(cluster);
    this.due = new DuePointers(this.publisher, cluster.topics);
  }

  announce(pointers: Pointer[]): void {
    void this.due.publish(pointers);
  }

  /** Has the lanes of a workspace's endpoints, or of one of them, read their endpoint again and look for what has waited. */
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
