import type { Lane } from './lane.js';
import type { Lanes } from './lanes.js';
import type { Shares, Slot } from './shares.js';

const MOST_PER_LEASE = 512;
const MOST_BYTES_PER_LEASE = 8 * 1024 * 1024;

/** Picks the deliveries of the next lease. Workspaces take turns, and so do the lanes within each. */
export function takeTurns(lanes: Lanes, shares: Shares, now: number): Slot[] {
  const slots: Slot[] = [];
  let bytes = 0;
  const hasRoom = () => slots.length < MOST_PER_LEASE && bytes < MOST_BYTES_PER_LEASE && !shares.isFull;

  function takeFrom(lane: Lane, most: number): number {
    const before = slots.length;
    for (const [delivery, size] of lane.next) {
      if (lane.allowance?.waitMs()) break;
      if (slots.length - before === most || !lane.hasRoom || !hasRoom() || !shares.allows(lane, size)) break;
      lanes.take(lane, delivery);
      slots.push(shares.take(lane, delivery, size, now));
      bytes += size;
    }
    return slots.length - before;
  }

  shares.age(now);
  const workspaceTurn = Math.ceil(MOST_PER_LEASE / lanes.ready.size);
  const served: Lane[] = [];
  for (const ready of lanes.ready.values()) {
    if (!hasRoom()) break;
    const laneTurn = Math.ceil(workspaceTurn / ready.size);
    let left = workspaceTurn;
    for (const lane of ready) {
      const taken = takeFrom(lane, Math.min(laneTurn, left));
      if (taken > 0) served.push(lane);
      if ((left -= taken) === 0 || !hasRoom()) break;
    }
  }
  for (const lane of served) lanes.sendToBack(lane);
  return slots;
}
