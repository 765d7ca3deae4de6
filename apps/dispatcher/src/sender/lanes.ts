import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Pointer } from '#domain/pointer.js';
import { Lane } from './lane.js';

const MOST_QUEUED_PER_LANE = 1024;
const MOST_QUEUED_WITH_TESTS = MOST_QUEUED_PER_LANE + 32;
/** More than a job has due at once. */
const MOST_IN_BACKGROUND = 4096;
const MOST_QUEUED = 100_000;
/** Every lane may queue this many, so that others' backlogs cannot send its deliveries the long way. */
const ALWAYS_QUEUED = 4;
const REFILL_BELOW = 128;
const MOST_RESTING_LANES = 10_000;

/** All lanes, and which of them can send or need something from the database. */
@Injectable()
export class Lanes extends EventEmitter<{ ready: []; hungry: []; freed: [] }> {
  /** Lanes with something to send and room for it, by workspace. */
  readonly ready = new Map<string, Set<Lane>>();
  /** Lanes whose endpoint must be read, or whose queue must be refilled. */
  readonly hungry = new Set<Lane>();
  /** Live deliveries in all queues together. */
  queued = 0;
  private inBackground = 0;

  private readonly active = new Map<string, Lane>();
  /** An idle lane keeps its endpoint and width for a while, which saves a query when work comes again. */
  private readonly resting = new LRUCache<string, Lane>({ max: MOST_RESTING_LANES });

  /** How many lanes have work, and have never had their endpoint read. */
  get unread(): number {
    let count = 0;
    for (const lane of this.hungry) if (!lane.target) count++;
    return count;
  }

  /** The caller must `review` the lane once it has changed it. */
  get(endpoint: string): Lane {
    let lane = this.active.get(endpoint);
    if (!lane) this.active.set(endpoint, (lane = this.resting.get(endpoint) ?? new Lane(endpoint)));
    return lane;
  }

  find(endpoint: string): Lane | undefined {
    return this.active.get(endpoint) ?? this.resting.get(endpoint);
  }

  /** A lane that is full drops the pointer and falls behind, so that its backlog stays on disk. */
  offer({ endpoint, delivery, dueAt, bytes, isTest, isBackground }: Pointer): void {
    const lane = this.get(endpoint);
    if (!delivery) {
      lane.isTargetCurrent = false;
      lane.fallBehind(dueAt);
    } else if (lane.taken.has(delivery)) (lane.offeredAgain ??= new Map()).set(delivery, bytes);
    else if (isTest && lane.queue.size < MOST_QUEUED_WITH_TESTS) this.enqueueFirst(lane, delivery, bytes);
    else if (isBackground && this.hasBackgroundRoom(lane)) this.enqueue(lane, delivery, bytes, true);
    else if (lane.cursor || this.roomIn(lane) === 0) lane.fallBehind(dueAt);
    else this.enqueue(lane, delivery, bytes);
    this.review(lane);
  }

  roomIn(lane: Lane): number {
    const most = this.queued < MOST_QUEUED ? MOST_QUEUED_PER_LANE : ALWAYS_QUEUED;
    return Math.max(0, most - lane.queue.size);
  }

  enqueue(lane: Lane, delivery: string, bytes: number, isBackground = false): void {
    if (lane.knows(delivery)) return;
    if (isBackground && this.hasBackgroundRoom(lane)) {
      (lane.background ??= new Map()).set(delivery, bytes);
      this.inBackground++;
    } else {
      lane.queue.set(delivery, bytes);
      this.queued++;
    }
  }

  take(lane: Lane, delivery: string): void {
    if (lane.queue.delete(delivery)) this.queued--;
    else if (lane.background?.delete(delivery)) this.inBackground--;
    if (lane.taken.add(delivery).size === 1) this.active.set(lane.id, lane);
  }

  /** A delivery is no longer in this process's hands. */
  letGo(lane: Lane, delivery: string): void {
    lane.taken.delete(delivery);
    const bytes = lane.offeredAgain?.get(delivery);
    if (bytes !== undefined && lane.offeredAgain!.delete(delivery)) this.enqueue(lane, delivery, bytes);
    this.noteFreed(lane);
  }

  /** The lane has given up something that it, or others, may have been waiting for. */
  noteFreed(lane: Lane): void {
    this.review(lane);
    this.emit('freed');
  }

  /** Forgets what a lane has not begun. The database still has it. */
  empty(lane: Lane): void {
    this.queued -= lane.queue.size;
    this.inBackground -= lane.background?.size ?? 0;
    lane.queue.clear();
    lane.background = undefined;
    lane.cursor = undefined;
    lane.wasRefused = false;
    this.review(lane);
  }

  /** Files a lane by its state, and tells whoever can act on it. */
  review(lane: Lane): void {
    const hasWork = lane.next.size > 0;
    const needsRefill = lane.cursor && lane.queue.size < REFILL_BELOW && this.roomIn(lane) > 0;
    if (lane.isTargetCurrent ? needsRefill : hasWork || lane.cursor || lane.wasRefused) {
      this.hungry.add(lane);
      this.emit('hungry');
    } else this.hungry.delete(lane);

    if (hasWork && lane.isTargetCurrent && lane.hasRoom && this.isWithinRate(lane)) this.markReady(lane);
    else this.unmarkReady(lane);

    if (lane.isIdle && this.active.get(lane.id) === lane) {
      this.active.delete(lane.id);
      this.resting.set(lane.id, lane);
    }
  }

  /** Puts a lane that has had its turn behind its workspace's others, and that behind the other workspaces. */
  sendToBack(lane: Lane): void {
    const { workspace } = lane.target!;
    this.unmarkReady(lane);
    const others = this.ready.get(workspace);
    if (others && this.ready.delete(workspace)) this.ready.set(workspace, others);
    this.review(lane);
  }

  private hasBackgroundRoom(lane: Lane): boolean {
    return (lane.background?.size ?? 0) < MOST_IN_BACKGROUND && this.inBackground < MOST_QUEUED;
  }

  /** If it is not, the lane is reviewed again once it is. */
  private isWithinRate(lane: Lane): boolean {
    const waitMs = lane.allowance?.waitMs();
    if (!waitMs) return true;
    lane.timer ??= setTimeout(() => {
      lane.timer = undefined;
      this.review(lane);
    }, Math.ceil(waitMs)).unref();
    return false;
  }

  private enqueueFirst(lane: Lane, delivery: string, bytes: number): void {
    this.enqueue(lane, delivery, bytes);
    lane.queue = new Map([[delivery, bytes], ...lane.queue]);
  }

  private markReady(lane: Lane): void {
    const { workspace } = lane.target!;
    const others = this.ready.get(workspace);
    if (others?.has(lane)) return;
    if (others) others.add(lane);
    else this.ready.set(workspace, new Set([lane]));
    this.emit('ready');
  }

  private unmarkReady(lane: Lane): void {
    const workspace = lane.target?.workspace ?? '';
    const others = this.ready.get(workspace);
    if (others?.delete(lane) && others.size === 0) this.ready.delete(workspace);
  }
}
