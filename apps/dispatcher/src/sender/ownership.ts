import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { claimPartitions, type PartitionClaim } from '#database/statements/delivery-partitions.js';
import type { Assignment } from '#kafka/assignment.js';

/** The gap between a heartbeat being answered and that answer being seen, with room to spare. */
const CONFIRMATION_MARGIN_MS = 2000;

/**
 * The partitions whose endpoints this process sends to. Claims outlast the assignment that brought them,
 * so that sending goes on while Kafka is away; the database refuses them once another sender has claimed.
 */
@Injectable()
export class Ownership {
  claims: PartitionClaim[] = [];
  private partitions = new Set<number>();
  private assignment: Assignment | undefined;
  private fencedAt: number | undefined;
  private claiming: Promise<unknown> = Promise.resolve();

  constructor(private readonly database: Database) {}

  isAssigned(partition: number): boolean {
    return this.assignment?.signal.aborted === false && this.partitions.has(partition);
  }

  /** Claims are made in turn, or one for an assignment that has ended could overtake its successor's. */
  claim(assignment: Assignment): Promise<void> {
    const claimed = this.claiming.then(async () => {
      if (assignment.signal.aborted) return;
      const partitions = assignment.partitions.map(({ partition }) => partition);
      this.claims = await claimPartitions(this.database.general, partitions);
      this.partitions = new Set(partitions);
      this.assignment = assignment;
      this.fencedAt = undefined;
    });
    this.claiming = claimed.catch(() => {});
    return claimed;
  }

  /**
   * A restored database, or a deposed sender's late claim, can fence the rightful owner. It claims again
   * once Kafka has confirmed its membership since. Answers whether it did.
   */
  async reclaimIfRightful(): Promise<boolean> {
    const { assignment } = this;
    this.fencedAt ??= performance.now();
    if (!assignment || assignment.signal.aborted) return false;
    if (assignment.confirmedAt < this.fencedAt + CONFIRMATION_MARGIN_MS) return false;
    await this.claim(assignment);
    return true;
  }
}
