import { Inject, Injectable } from '@nestjs/common';
import { SETTINGS } from '#runtime/settings.js';
import type { DispatcherSettings } from '../settings.js';
import type { Allowance } from './allowance.js';
import type { Lane } from './lane.js';
import type { Target } from './target.js';

const MOST_BYTES = 64 * 1024 * 1024;
/** The socket limit alone bounds bodies up to this size, so large ones cannot crowd them out. */
const SMALL_BODY_BYTES = 16 * 1024;
const SLOW_AFTER_MS = 1000;

/** What lanes with a request open already may fill. The rest is kept for other lanes' first requests. */
const BUSY_SHARE = 0.75;
/** The same for lanes that have widened, whose receivers are known to answer. */
const PROVEN_SHARE = 0.9;
const SLOW_SHARE = 0.5;
const WORKSPACE_SHARE = 0.5;
/** Waiting for more than this to be free at once would leave sockets idle. */
const MOST_AWAITED_SHARE = 0.12;

interface Usage {
  sockets: number;
  bytes: number;
}

/** A socket and memory for one request, from before its lease until its answer. */
export interface Slot {
  lane: Lane;
  /** The version of its endpoint that the lease checks, and the request goes to whatever the lane has by then. */
  target: Target;
  delivery: string;
  bytes: number;
  takenAt: number;
  /** The rate limit that it has yet to be charged to. */
  allowance: Allowance | undefined;
}

/** Divides sockets and memory, so that no backlog, slow receiver or workspace can take them all. */
@Injectable()
export class Shares {
  private readonly total: Usage = { sockets: 0, bytes: 0 };
  private readonly slow: Usage = { sockets: 0, bytes: 0 };
  private readonly byWorkspace = new Map<string, Usage>();
  /** Slots that have not yet made their lane slow, oldest first. */
  private readonly young = new Set<Slot>();
  private readonly maxSockets: number;
  private onAllReleased: (() => void) | undefined;

  constructor(@Inject(SETTINGS) settings: DispatcherSettings) {
    this.maxSockets = settings.HOOKRAIL_MAX_SOCKETS;
  }

  get isFull(): boolean {
    return this.total.sockets >= this.maxSockets;
  }

  /** Whether this many more would have to wait for requests that are about to end. */
  isBrieflyShortOf(sockets: number): boolean {
    const wanted = Math.min(sockets, this.maxSockets * MOST_AWAITED_SHARE);
    return this.total.sockets - this.slow.sockets + wanted > this.maxSockets * PROVEN_SHARE;
  }

  allows(lane: Lane, bytes: number): boolean {
    const fits = (usage: Usage | undefined, share: number) =>
      !usage ||
      (usage.sockets < this.maxSockets * share &&
        (bytes <= SMALL_BODY_BYTES || usage.bytes < MOST_BYTES * share));
    return (
      fits(this.total, lane.sockets === 0 ? 1 : lane.hasWidened ? PROVEN_SHARE : BUSY_SHARE) &&
      (!lane.isSlow || fits(this.slow, SLOW_SHARE)) &&
      fits(this.byWorkspace.get(lane.target!.workspace), WORKSPACE_SHARE)
    );
  }

  take(lane: Lane, delivery: string, bytes: number, now: number): Slot {
    const slot = { lane, target: lane.target!, delivery, bytes, takenAt: now, allowance: lane.allowance };
    slot.allowance?.reserve();
    this.young.add(slot);
    this.account(lane, 1, bytes);
    return slot;
  }

  release(slot: Slot, now: number): void {
    const { lane } = slot;
    if (!this.young.delete(slot)) lane.lingering--;
    this.account(lane, -1, -slot.bytes);
    this.setSlow(lane, lane.lingering > 0 || now - slot.takenAt >= SLOW_AFTER_MS);
    if (this.total.sockets === 0) this.onAllReleased?.();
  }

  async allReleased(): Promise<void> {
    if (this.total.sockets > 0) await new Promise<void>((resolve) => (this.onAllReleased = resolve));
  }

  /** Finds the requests that have by now been open long enough to make their lanes slow. */
  age(now: number): void {
    for (const slot of this.young) {
      if (now - slot.takenAt < SLOW_AFTER_MS) return;
      this.young.delete(slot);
      slot.lane.lingering++;
      this.setSlow(slot.lane, true);
    }
  }

  private setSlow(lane: Lane, isSlow: boolean): void {
    if (lane.isSlow === isSlow) return;
    lane.isSlow = isSlow;
    add(this.slow, isSlow ? lane.sockets : -lane.sockets, isSlow ? lane.bytes : -lane.bytes);
  }

  private account(lane: Lane, sockets: number, bytes: number): void {
    const { workspace } = lane.target!;
    let usage = this.byWorkspace.get(workspace);
    if (!usage) this.byWorkspace.set(workspace, (usage = { sockets: 0, bytes: 0 }));
    add(usage, sockets, bytes);
    add(lane, sockets, bytes);
    add(this.total, sockets, bytes);
    if (lane.isSlow) add(this.slow, sockets, bytes);
    if (usage.sockets === 0) this.byWorkspace.delete(workspace);
  }
}

function add(usage: Usage, sockets: number, bytes: number): void {
  usage.sockets += sockets;
  usage.bytes += bytes;
}
