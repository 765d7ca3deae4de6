/** Unused allowance builds up for this long: enough to cover a lease, and well under a tenth of a second's. */
const BURST_SECONDS = 0.06;

/** A lane's rate limit. Requests are charged as they start, so a slow lease cannot bunch them. */
export class Allowance {
  private tokens = 1;
  private filledAt = performance.now();
  /** Taken for a lease, and not yet started. */
  private reserved = 0;

  constructor(public perSecond: number) {}

  /** How long until another request may be taken. */
  waitMs(): number {
    const now = performance.now();
    const most = Math.max(1, this.perSecond * BURST_SECONDS);
    this.tokens = Math.min(most, this.tokens + ((now - this.filledAt) * this.perSecond) / 1000);
    this.filledAt = now;
    return Math.max(0, ((this.reserved + 1 - this.tokens) * 1000) / this.perSecond);
  }

  reserve(): void {
    this.reserved++;
  }

  settle(hasStarted: boolean): void {
    this.waitMs();
    this.reserved--;
    if (hasStarted) this.tokens--;
  }
}
