import type { Traffic } from '#database/statements/system-ticks.js';
import type { TrafficResponse } from './overview.schemas.js';

export const successRateOf = ({ succeeded, failed }: { succeeded: number; failed: number }): number | null =>
  succeeded + failed === 0 ? null : succeeded / (succeeded + failed);

/** The sums and rates of the steps that fill a stretch of time. */
export function summarize(steps: Traffic[], lengthMs: number): TrafficResponse {
  const sum = (field: keyof Traffic) => steps.reduce((total, step) => total + step[field], 0);
  const [succeeded, failed] = [sum('succeeded'), sum('failed')];
  // Senders save a second's worth at once, which a step that has just begun must not turn into a spike.
  const seconds = Math.max(1, lengthMs / 1000);
  const perSecond = (count: number) => Number((count / seconds).toPrecision(4));
  return {
    succeeded,
    failed,
    exhausted: sum('exhausted'),
    deliveriesPerSecond: perSecond(succeeded),
    failuresPerSecond: perSecond(failed),
    successRate: successRateOf({ succeeded, failed }),
    meanDurationMs: succeeded + failed === 0 ? null : Math.round(sum('totalMs') / (succeeded + failed)),
  };
}
