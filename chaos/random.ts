import { hash } from 'node:crypto';

/** A repeatable stream of choices. Streams with different names do not disturb each other. */
export class Random {
  private draws = 0;

  constructor(
    private readonly seed: number,
    private readonly stream: string,
  ) {}

  /** In [0, 1). */
  next(): number {
    return hash('sha1', `${this.seed} ${this.stream} ${this.draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.next() * items.length)]!;
  }

  weighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item {
    let left = this.next() * items.reduce((sum, item) => sum + weightOf(item), 0);
    return items.find((item) => (left -= weightOf(item)) < 0) ?? this.pick(items);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, place: this.next() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}
