export const HOUR_MS = 3_600_000;

export const startOfHour = (ms: number): number => Math.floor(ms / HOUR_MS) * HOUR_MS;

/** The longest duration of each bucket but the last, which has no end. Stored histograms depend on these. */
const BUCKET_ENDS_MS = [5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000];

/** A summary of attempts that can be added to another. */
export interface Figures {
  succeeded: number;
  failed: number;
  /** The failed attempts that were their delivery's last. */
  exhausted: number;
  totalMs: number;
  maxMs: number;
  histogram: number[];
}

export const noFigures = (): Figures => ({
  succeeded: 0,
  failed: 0,
  exhausted: 0,
  totalMs: 0,
  maxMs: 0,
  histogram: [...BUCKET_ENDS_MS.map(() => 0), 0],
});

export function addDuration(figures: Figures, ms: number): void {
  let bucket = 0;
  while (bucket < BUCKET_ENDS_MS.length && ms > BUCKET_ENDS_MS[bucket]!) bucket++;
  figures.histogram[bucket]!++;
  figures.totalMs += ms;
  figures.maxMs = Math.max(figures.maxMs, ms);
}

export function addFigures(sum: Figures, more: Figures): Figures {
  sum.succeeded += more.succeeded;
  sum.failed += more.failed;
  sum.exhausted += more.exhausted;
  sum.totalMs += more.totalMs;
  sum.maxMs = Math.max(sum.maxMs, more.maxMs);
  more.histogram.forEach((count, bucket) => (sum.histogram[bucket]! += count));
  return sum;
}

export function durationsOf(figures: Figures): Record<'mean' | 'p50' | 'p95' | 'max', number> | null {
  const count = figures.succeeded + figures.failed;
  if (count === 0) return null;
  return {
    mean: Math.round(figures.totalMs / count),
    p50: durationAtRank(figures, Math.ceil(count * 0.5)),
    p95: durationAtRank(figures, Math.ceil(count * 0.95)),
    max: figures.maxMs,
  };
}

/** Takes durations to be spread evenly within their bucket. */
function durationAtRank({ histogram, maxMs }: Figures, rank: number): number {
  let bucket = 0;
  while (rank > histogram[bucket]!) rank -= histogram[bucket++]!;
  const from = BUCKET_ENDS_MS[bucket - 1] ?? 0;
  const to = Math.min(BUCKET_ENDS_MS[bucket] ?? Infinity, maxMs);
  return Math.ceil(from + ((to - from) * rank) / histogram[bucket]!);
}
