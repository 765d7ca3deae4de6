import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { EventBody } from '#database/statements/bodies.js';
import type { LeasedDelivery } from '#database/statements/leases.js';
import { reportFault } from '#runtime/log.js';
import { pause } from '#runtime/persist.js';
import { Attempts } from './attempts.js';
import { Lanes } from './lanes.js';
import { Leaser, isFresh, type Lease } from './leaser.js';
import { OAuth2Attempts } from './oauth2-attempts.js';
import { measureAttempt } from './outcome-reports.js';
import { pressureOf, type Outcome } from './outcome.js';
import { Recorder } from './recorder.js';
import { Shares, type Slot } from './shares.js';

const REST_AFTER_OWN_FAULT_MS = 1000;

/** Takes each slot from its lease through its request and its outcome, and frees it however that ends. */
@Injectable()
export class Requests implements OnApplicationShutdown {
  constructor(
    private readonly lanes: Lanes,
    private readonly shares: Shares,
    private readonly leaser: Leaser,
    private readonly attempts: Attempts,
    private readonly oauth2Attempts: OAuth2Attempts,
    private readonly recorder: Recorder,
  ) {}

  /** Runs after the process has left its group, so that other senders carry on while the last requests end here. */
  async onApplicationShutdown(): Promise<void> {
    await this.shares.allReleased();
    this.attempts.close();
    await this.recorder.drain();
  }

  /** `delivery` is absent if the lease refused it. */
  start(slot: Slot, lease: Lease, delivery: LeasedDelivery | undefined, body: EventBody | undefined): void {
    const { target, allowance } = slot;
    allowance?.settle(delivery !== undefined);
    if (!delivery) return this.refused(slot);
    if (!isFresh(lease)) return void this.giveBack(slot, lease, 0);
    const end = (result: Outcome | Error) => {
      if (!(result instanceof Error)) return this.answered(slot, delivery, result);
      reportFault('Cannot send a request; no attempt is spent', result);
      void this.giveBack(slot, lease, REST_AFTER_OWN_FAULT_MS);
    };
    if (!body) return end(new Error(`The body of ${delivery.id} is missing`));
    if (!target.oauth2) return this.attempts.make(target, delivery, body, lease, end);
    this.oauth2Attempts
      .make({ target, delivery, body, lease, allowance })
      .then((result) => ('restMs' in result ? this.giveBack(slot, lease, result.restMs) : end(result)), end);
  }

  /** For a slot whose request never left. Its lane finds the delivery again in the database. */
  async giveBack(slot: Slot, lease: Lease, restMs: number): Promise<void> {
    await this.leaser.giveBack(lease, slot.delivery);
    await pause(restMs);
    slot.lane.fallBehind(0);
    this.release(slot);
  }

  /** For a slot that holds no lease. */
  release(slot: Slot): void {
    this.free(slot);
    this.lanes.letGo(slot.lane, slot.delivery);
  }

  private answered(slot: Slot, delivery: LeasedDelivery, outcome: Outcome): void {
    measureAttempt(delivery, outcome);
    slot.lane.adapt(pressureOf(outcome));
    void this.recorder.record(outcome).then(() => this.lanes.letGo(slot.lane, slot.delivery));
    this.free(slot);
  }

  /** The pointer was old, or the endpoint has changed, which reading it again will show. */
  private refused(slot: Slot): void {
    const { lane, target } = slot;
    if (lane.target === target) {
      lane.isTargetCurrent = false;
      lane.wasRefused = true;
    } else lane.fallBehind(0);
    this.release(slot);
  }

  private free(slot: Slot): void {
    this.shares.release(slot, performance.now());
    this.lanes.noteFreed(slot.lane);
  }
}
