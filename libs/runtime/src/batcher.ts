import { setImmediate as nextTurn } from 'node:timers/promises';

interface Batch<Item> {
  items: Item[];
  weight: number;
  done: Promise<void>;
  resolve: () => void;
  reject: (error: unknown) => void;
}

/**
 * Writes items in batches, one batch at a time and in order: at once when idle, and gathering while
 * a write is under way, so that batching adds no fixed delay.
 */
export class Batcher<Item> {
  private waiting: Batch<Item>[] = [];
  private writing: Promise<void> | undefined;

  constructor(
    private readonly write: (items: Item[]) => Promise<void>,
    private readonly maxWeight = Infinity,
  ) {}

  /** Resolves once the item is written. Items of one batch share one promise. */
  add(item: Item, weight = 1): Promise<void> {
    let batch = this.waiting.at(-1);
    if (!batch || batch.weight + weight > this.maxWeight) this.waiting.push((batch = emptyBatch()));
    batch.items.push(item);
    batch.weight += weight;
    this.writing ??= this.writeAll();
    return batch.done;
  }

  async drained(): Promise<void> {
    await this.writing;
  }

  private async writeAll(): Promise<void> {
    await nextTurn();
    for (let batch; (batch = this.waiting.shift());) {
      try {
        await this.write(batch.items);
        batch.resolve();
      } catch (error) {
        // What waits behind a failed batch fails with it, or it would overtake its predecessors.
        for (const failed of [batch, ...this.waiting.splice(0)]) failed.reject(error);
      }
    }
    this.writing = undefined;
  }
}

function emptyBatch<Item>(): Batch<Item> {
  let settle!: Pick<Batch<Item>, 'resolve' | 'reject'>;
  const done = new Promise<void>((resolve, reject) => (settle = { resolve, reject }));
  return { items: [], weight: 0, done, ...settle };
}
