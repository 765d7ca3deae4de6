import { toMilliseconds } from './duration.js';

/** Publishing takes a moment. Without this slack, a wait of exactly one rung would miss that rung. */
const SLACK_MS = 100;

export interface Rung {
  name: string;
  delayMs: number;
}

export const rungs: readonly Rung[] = ['1s', '5s', '30s', '2m', '5m', '15m', '1h', '3h', '6h', '12h'].map(
  (name) => ({ name, delayMs: toMilliseconds(name) }),
);

/** The longest rung that fits the time left. With none, the rest is waited out on a timer. */
export function rungFor(leftMs: number): Rung | undefined {
  return rungs.findLast((rung) => rung.delayMs <= leftMs + SLACK_MS);
}
