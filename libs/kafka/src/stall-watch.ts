import type { Progress } from './lag.js';

/** Tells a consumer group that is stuck, on even one partition, from one that is merely behind. */
export class StallWatch {
  private firstSeenAt = new Map<string, number>();

  /** The longest that a partition has had records waiting at one offset, as far as the readings show. */
  secondsStalled({ waitingAt }: Progress, nowMs = performance.now()): number {
    this.firstSeenAt = new Map(waitingAt.map((place) => [place, this.firstSeenAt.get(place) ?? nowMs]));
    return Math.floor((nowMs - Math.min(nowMs, ...this.firstSeenAt.values())) / 1000);
  }
}
