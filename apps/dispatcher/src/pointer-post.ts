import { Injectable, Optional } from '@nestjs/common';
import type { Pointer } from '#domain/pointer.js';
import { Cluster } from '#kafka/cluster.js';
import { DuePointers } from '#kafka/due-pointers.js';
import { Publisher } from '#kafka/publisher.js';
import { Lanes } from './sender/lanes.js';
import { Ownership } from './sender/ownership.js';

/** Takes due pointers to their senders. Those for this process's own partitions skip the trip through Kafka. */
@Injectable()
export class PointerPost {
  private readonly viaKafka: DuePointers;

  constructor(
    publisher: Publisher,
    cluster: Cluster,
    @Optional() private readonly lanes?: Lanes,
    @Optional() private readonly ownership?: Ownership,
  ) {
    this.viaKafka = new DuePointers(publisher, cluster.topics);
  }

  send(pointers: readonly Pointer[]): Promise<void> {
    const others: Pointer[] = [];
    for (const pointer of pointers) {
      if (this.ownership?.isAssigned(pointer.partition)) this.lanes!.offer(pointer);
      else others.push(pointer);
    }
    return this.viaKafka.publish(others);
  }
}
