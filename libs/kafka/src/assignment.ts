import type { Consumer } from 'kafkajs';

export interface TopicPartition {
  topic: string;
  partition: number;
}

export const partitionKey = ({ topic, partition }: TopicPartition): string => `${topic}/${partition}`;

/** The partitions that one join of a consumer group brought. Once it has ended, it does nothing. */
export class Assignment {
  /** When the coordinator last confirmed this membership, by `performance.now()`. */
  confirmedAt = performance.now();

  private readonly ending = new AbortController();
  private readonly positions = new Map<string, number>();
  private readonly uncommitted = new Map<string, TopicPartition & { offset: string }>();
  private readonly held = new Set<string>();

  constructor(
    private readonly consumer: Consumer,
    readonly partitions: readonly TopicPartition[],
  ) {}

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  seek({ topic, partition }: TopicPartition, offset: number): void {
    if (this.signal.aborted) return;
    this.consumer.seek({ topic, partition, offset: String(offset) });
    this.moveTo({ topic, partition }, offset);
    this.markDone({ topic, partition }, offset);
  }

  /** Stops fetching a partition, and leaves it to the caller to mark the fetched records done. */
  hold({ topic, partition }: TopicPartition): void {
    if (this.signal.aborted) return;
    this.held.add(partitionKey({ topic, partition }));
    this.consumer.pause([{ topic, partitions: [partition] }]);
  }

  release({ topic, partition }: TopicPartition): void {
    if (this.signal.aborted) return;
    this.held.delete(partitionKey({ topic, partition }));
    this.consumer.resume([{ topic, partitions: [partition] }]);
  }

  /** Everything before `nextOffset` needs no second reading. */
  markDone({ topic, partition }: TopicPartition, nextOffset: number): void {
    this.uncommitted.set(partitionKey({ topic, partition }), {
      topic,
      partition,
      offset: String(nextOffset),
    });
  }

  /** A fetched batch has been handled. */
  advance(at: TopicPartition, nextOffset: number): void {
    this.moveTo(at, nextOffset);
    if (!this.held.has(partitionKey(at))) this.markDone(at, nextOffset);
  }

  /** How many offsets a fetch from here leaves out: records that expired unread. */
  skippedBefore(at: TopicPartition, fetchedOffset: number): number {
    return Math.max(0, fetchedOffset - (this.positions.get(partitionKey(at)) ?? fetchedOffset));
  }

  async commit(): Promise<void> {
    const offsets = [...this.uncommitted.values()];
    if (offsets.length === 0 || this.signal.aborted) return;
    await this.consumer.commitOffsets(offsets);
    for (const committed of offsets) {
      const key = partitionKey(committed);
      if (this.uncommitted.get(key) === committed) this.uncommitted.delete(key);
    }
  }

  end(): void {
    this.ending.abort();
  }

  private moveTo(at: TopicPartition, offset: number): void {
    this.positions.set(partitionKey(at), offset);
  }
}
