const TICK_MS = 2;
const FEWEST_PER_TICK = 4;
/** However many there are, they end within about this many ticks. */
const MOST_TICKS = 400;

/**
 * Ends requests that have passed their deadline, a few at a time. Thousands that began together would
 * otherwise end, be logged and be replaced together, and hold up every healthy endpoint meanwhile.
 */
export class Overdue {
  private readonly waiting: (() => void)[] = [];
  private perTick = 0;

  add(end: () => void): void {
    const count = this.waiting.push(end);
    this.perTick = Math.max(count === 1 ? FEWEST_PER_TICK : this.perTick, Math.ceil(count / MOST_TICKS));
    // Not at once: after a stall of this process, timers run before the answers that came meanwhile are read.
    if (count === 1) setImmediate(this.tick);
  }

  private readonly tick = (): void => {
    const ending = this.waiting.splice(0, this.perTick);
    if (this.waiting.length > 0) setTimeout(() => setImmediate(this.tick), TICK_MS);
    for (const end of ending) end();
  };
}
