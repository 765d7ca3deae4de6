import { faults, type FaultKind } from './faults/catalog.js';
import type { Random } from './random.js';

/** A dump takes longer as the log grows, so the first restore comes among this many faults. */
const LATEST_RESTORE = 5;

export const countOf = (plan: readonly FaultKind[]): number =>
  plan.reduce((sum, kind) => sum + (faults[kind].count ?? 1), 0);

export const secondsOf = (plan: readonly FaultKind[]): number =>
  plan.reduce((sum, kind) => sum + faults[kind].seconds, 0);

/** Each kind once, in a random order, and then more by their weights until there are `count`. */
export function planFaults(
  kinds: readonly FaultKind[],
  count: number | undefined,
  random: Random,
): FaultKind[] {
  const round = random.shuffled(kinds);
  const restore = round.indexOf('restore-backup');
  if (restore >= LATEST_RESTORE) round.splice(LATEST_RESTORE - 1, 0, ...round.splice(restore, 1));

  const plan: FaultKind[] = [];
  while (countOf(plan) < (count ?? countOf(round))) {
    plan.push(round[plan.length] ?? random.weighted(kinds, (kind) => faults[kind].weight));
  }
  return plan;
}
