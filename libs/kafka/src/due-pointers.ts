import type { Pointer } from '#domain/pointer.js';
import { reportFault } from '#runtime/log.js';
import { duePointerRecords } from './pointer-records.js';
import type { Publisher } from './publisher.js';
import type { Topics } from './topics.js';

/** Tells senders of work that has been committed. It never fails, since the sweep finds that work too. */
export class DuePointers {
  constructor(
    private readonly publisher: Publisher,
    private readonly topics: Topics,
  ) {}

  async publish(pointers: readonly Pointer[]): Promise<void> {
    await this.publisher
      .publish(duePointerRecords(this.topics, pointers))
      .catch((error: unknown) =>
        reportFault('Cannot publish pointers; the sweep will find their deliveries', error),
      );
  }
}
