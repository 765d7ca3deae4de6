import { Injectable } from '@nestjs/common';
import type { Pointer } from '#domain/pointer.js';
import { Cluster } from '#kafka/cluster.js';
import { DuePointers } from '#kafka/due-pointers.js';
import { Publisher } from '#kafka/publisher.js';

/** Takes due pointers to their senders. Those for this process's own partitions skip the trip through Kafka. */
@Injectable()
export class PointerPost {
  /** Answers whether this process's sender took the pointer. */
  offerHere = (_pointer: Pointer): boolean => false;
  private readonly elsewhere: DuePointers;

  constructor(publisher: Publisher, cluster: Cluster) {
    this.elsewhere = new DuePointers(publisher, cluster.topics);
  }

  send(pointers: readonly Pointer[]): Promise<void> {
    return this.elsewhere.publish(pointers.filter((pointer) => !this.offerHere(pointer)));
  }
}
