import type { Lane } from './lane.js';
import type { Lanes } from './lanes.js';
import type { Shares, Slot } from './shares.js';

const MOST_PER_LEASE = 512;
const MOST_BYTES_PER_LEASE = 8 * 1024 * 1024;

/**
 * The deliveries of one lease. Workspaces take turns, and so do the lanes within each. A class, since V8 would
 * compile closures anew after each full collection.
 */
export class Turns {
  private readonly slots: Slot[] = [];
  private bytes = 0;

  constructor(
    private readonly lanes: Lanes,
    private readonly shares: Shares,
    private readonly now: number,
  ) {}

  take(): Slot[] {
    const { lanes } = this;
    this.shares.age(this.now);
    const workspaceTurn = Math.ceil(MOST_PER_LEASE / lanes.ready.size);
    const served: Lane[] = [];
    for (const ready of lanes.ready.values()) {
      if (this.isFull) break;
      const laneTurn = Math.ceil(workspaceTurn / ready.size);
      let left = workspaceTurn;
      for (const lane of ready) {
        const taken = this.takeFrom(lane, Math.min(laneTurn, left));
        if (taken > 0) served.push(lane);
        if ((left -= taken) === 0 || this.isFull) break;
      }
    }
    for (const lane of served) lanes.sendToBack(lane);
    return this.slots;
  }

  private get isFull(): boolean {
    return this.slots.length >= MOST_PER_LEASE || this.bytes >= MOST_BYTES_PER_LEASE || this.shares.isFull;
  }

  private takeFrom(lane: Lane, most: number): number {
    const { slots, shares } = this;
    const before = slots.length;
    for (const [delivery, size] of lane.next) {
      if (lane.allowance?.waitMs()) break;
      if (slots.length - before === most || !lane.hasRoom || this.isFull || !shares.allows(lane, size)) break;
      this.lanes.take(lane, delivery);
      slots.push(shares.take(lane, delivery, size, this.now));
      this.bytes += size;
    }
    return slots.length - before;
  }
}
