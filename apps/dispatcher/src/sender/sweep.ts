import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { findOverdue } from '#database/statements/due-deliveries.js';
import { Routine } from '#runtime/routine.js';
import { Lanes } from './lanes.js';
import { Ownership } from './ownership.js';

const INTERVAL_MS = 1000;
const LONGEST_INTERVAL_MS = 10_000;
/** With very many busy endpoints a sweep takes a while, and then rests this many times as long. */
const REST_FACTOR = 50;
/** Longer than a pointer takes, so that the sweep cannot hide a broken ladder. */
const GRACE_MS = 3000;
/** The last owner took with it the pointers that were in their last second. */
const REBUILD_MS = 2500;
/** A job's delivery can stay the oldest for long, and hide a lost one. Now and then its lane looks past it. */
const THOROUGH_EVERY = 5;

/**
 * Finds due deliveries that no lane knows of: after a change of owner, a crash, a pause, a pointer that was
 * never published, or Kafka losing its data.
 */
@Injectable()
export class Sweep implements OnModuleInit, OnModuleDestroy {
  private readonly routine = new Routine('sweep for overdue deliveries', INTERVAL_MS, () => this.sweep());
  /** Until a sweep has started after this, sweeps allow no grace and count no rescues. */
  private rebuildingUntil: number | undefined;
  private sweeps = 0;
  private pausedMs = 0;

  constructor(
    private readonly database: Database,
    private readonly lanes: Lanes,
    private readonly ownership: Ownership,
  ) {}

  rebuildLanes(): void {
    this.rebuildingUntil = performance.now() + REBUILD_MS;
    this.routine.wake();
  }

  onModuleInit(): void {
    this.routine.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.routine.stop();
  }

  private async sweep(): Promise<number> {
    const { claims } = this.ownership;
    const { rebuildingUntil } = this;
    if (claims.length === 0) return INTERVAL_MS;

    const startedAt = performance.now();
    const isThorough = ++this.sweeps % THOROUGH_EVERY === 0;
    const byMs = rebuildingUntil ? 0 : GRACE_MS;
    const { owned, pausedMs, deliveries } = (await findOverdue(this.database.hot, { claims, byMs }))[0]!;
    if (pausedMs !== this.pausedMs) {
      // Sending has resumed, and the lanes dropped their pointers while it was paused.
      this.pausedMs = pausedMs;
      this.rebuildLanes();
      return 0;
    }
    for (const { endpoint, id, dueAt, isLeaseExpired, hasJustChanged } of deliveries) {
      const lane = this.lanes.get(endpoint);
      if (!lane.knows(id)) {
        // An endpoint that has just been resumed has its wake-up on the way.
        const isExpected = rebuildingUntil || isLeaseExpired || hasJustChanged;
        if (!isExpected && !lane.cursor && !lane.isRefilling) lane.stray = id;
        lane.fallBehind(dueAt);
      } else if (isThorough && !lane.cursor && lane.background?.has(id)) lane.fallBehind(dueAt);
      this.lanes.review(lane);
    }
    if (startedAt > (this.rebuildingUntil ?? Infinity)) this.rebuildingUntil = undefined;

    const isFenced = owned.length < claims.length && claims === this.ownership.claims;
    if (isFenced && (await this.ownership.reclaimIfRightful())) this.rebuildLanes();
    // A first sweep is often slow, and what the last owner left must not wait for that.
    if (this.rebuildingUntil) return INTERVAL_MS;
    return Math.min(
      Math.max(INTERVAL_MS, (performance.now() - startedAt) * REST_FACTOR),
      LONGEST_INTERVAL_MS,
    );
  }
}
