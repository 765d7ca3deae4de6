import { collected, type Sample } from './collected.js';

/** A histogram without labels that allocates nothing. prom-client's own hashes labels for each observation. */
export class Durations {
  private readonly boundsMs: Float64Array;
  private readonly counts: Float64Array;
  private sumMs = 0;

  /** `bounds` are in seconds, ascending. */
  constructor(
    private readonly name: string,
    help: string,
    bounds: number[],
  ) {
    this.boundsMs = Float64Array.from([...bounds, Infinity], (seconds) => seconds * 1000);
    this.counts = new Float64Array(this.boundsMs.length);
    collected(name, 'histogram', help, () => this.samples());
  }

  /** Clocks differ, so a time below zero counts as zero. */
  observe(ms: number): void {
    let bucket = 0;
    while (ms > this.boundsMs[bucket]!) bucket++;
    this.counts[bucket]!++;
    if (ms > 0) this.sumMs += ms;
  }

  samples(): Sample[] {
    let count = 0;
    const buckets = Array.from(this.boundsMs, (ms, bucket) => ({
      metricName: `${this.name}_bucket`,
      labels: { le: ms === Infinity ? '+Inf' : ms / 1000 },
      value: (count += this.counts[bucket]!),
    }));
    return [
      ...buckets,
      { metricName: `${this.name}_sum`, value: this.sumMs / 1000 },
      { metricName: `${this.name}_count`, value: count },
    ];
  }
}
