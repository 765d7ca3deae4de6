import { setImmediate as nextTurn } from 'node:timers/promises';

/** More at once would need more connections to each origin, and TLS makes those dear. */
const STARTS_PER_TURN = 8;
const BUSY_FOR_MS = 50;

/**
 * Starts requests a few at a time, and lets answers be read in between. Started all at once, thousands
 * would be open to receivers that answer in a millisecond, which costs a third more CPU.
 */
export class Pacer {
  private waiting = 0;
  private starting = Promise.resolve();
  private lastBehindAt = -Infinity;

  /** `enough` is about as many as start while the next ones are being leased. */
  constructor(
    private readonly enough: number,
    private readonly onRoom: () => void,
  ) {}

  get isBackedUp(): boolean {
    return this.waiting > this.enough;
  }

  /** Whether requests have lately had to wait for this process. */
  get isBusy(): boolean {
    return performance.now() - this.lastBehindAt < BUSY_FOR_MS;
  }

  add<Item>(items: Item[], start: (item: Item) => void): void {
    this.waiting += items.length;
    this.starting = this.starting.then(async () => {
      for (let index = 0; index < items.length; index++) {
        if (index > 0 && index % STARTS_PER_TURN === 0) {
          this.lastBehindAt = performance.now();
          await nextTurn();
        }
        start(items[index]!);
        if (--this.waiting === this.enough) this.onRoom();
      }
    });
  }

  drained(): Promise<void> {
    return this.starting;
  }
}
