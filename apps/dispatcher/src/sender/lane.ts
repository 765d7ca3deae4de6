import type { DueCursor } from '#database/statements/due-deliveries.js';
import { Allowance } from './allowance.js';
import type { Target } from './target.js';

const FIRST_WIDTH = 8;

/** What an answer says of the receiver's capacity. */
export type Pressure = 'coping' | 'strained' | 'unknown';

/** One endpoint's share of the sender: the ids of its next deliveries, and how many may be sent at once. */
export class Lane {
  target: Target | undefined;
  /** False until its endpoint has been read, and again when that may have changed. */
  isTargetCurrent = false;
  /** A lease refused a delivery, which is still to be sent if the endpoint turns out to have changed. */
  wasRefused = false;

  /** Due deliveries in order, each with the size of its body. */
  queue = new Map<string, number>();
  /** The same for deliveries that a job has queued, which go only when no others wait. */
  background: Map<string, number> | undefined;
  /** Taken from the queue, and not yet recorded or let go. */
  readonly taken = new Set<string>();
  /** Taken deliveries for which another pointer has come, such as a resend's as the outcome was being written. */
  offeredAgain: Map<string, number> | undefined;
  /** Set while the lane is behind: the database has due deliveries after this point that the queue lacks. */
  cursor: DueCursor | undefined;
  isRefilling = false;
  /** A delivery that the sweep found with no pointer. It counts as rescued if a refill confirms that. */
  stray: string | undefined;

  /** Requests that are being leased or are open, and their bytes. */
  sockets = 0;
  bytes = 0;
  isSlow = false;
  /** Open requests that have passed the time that makes a lane slow. */
  lingering = 0;

  allowance: Allowance | undefined;
  /** Set while it waits for its allowance. */
  timer: NodeJS.Timeout | undefined;

  private width = FIRST_WIDTH;

  constructor(readonly id: string) {}

  get waiting(): number {
    return this.queue.size + (this.background?.size ?? 0);
  }

  /** Where its next delivery comes from. */
  get next(): Map<string, number> {
    return this.queue.size > 0 || this.cursor || this.isRefilling
      ? this.queue
      : (this.background ?? this.queue);
  }

  get hasRoom(): boolean {
    return this.sockets < this.width;
  }

  get hasWidened(): boolean {
    return this.width > FIRST_WIDTH;
  }

  /** Whether a new delivery would overtake none, and need wait for nothing. */
  get isClear(): boolean {
    const isBehind = this.queue.size > 0 || this.cursor !== undefined || this.isRefilling;
    return this.isTargetCurrent && this.hasRoom && !isBehind && !this.allowance;
  }

  get isIdle(): boolean {
    return (
      this.waiting === 0 && this.taken.size === 0 && !this.cursor && !this.isRefilling && !this.wasRefused
    );
  }

  knows(delivery: string): boolean {
    return this.queue.has(delivery) || this.taken.has(delivery) || !!this.background?.has(delivery);
  }

  aimAt(target: Target): void {
    const { maxInFlight, rateLimit } = target.options;
    this.target = target;
    this.width = Math.min(Math.max(this.width, FIRST_WIDTH), maxInFlight);
    if (rateLimit === null) this.allowance = undefined;
    else (this.allowance ??= new Allowance(rateLimit)).perSecond = rateLimit;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  fallBehind(dueAt: number, position = 0): void {
    const { cursor } = this;
    if (!cursor || (dueAt - cursor.dueAt || position - cursor.position) < 0)
      this.cursor = { dueAt, position };
  }

  /** One more for each success doubles the width with each round, but only while there is a use for it. */
  adapt(pressure: Pressure): void {
    if (pressure === 'strained') this.width = Math.ceil(this.width / 2);
    else if (pressure === 'coping' && (this.waiting > 0 || this.cursor || this.width < FIRST_WIDTH)) {
      this.width = Math.min(this.width + 1, this.target!.options.maxInFlight);
    }
  }
}
