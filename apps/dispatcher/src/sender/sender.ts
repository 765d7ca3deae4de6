import { Inject, Injectable, type OnApplicationShutdown, type OnModuleDestroy } from '@nestjs/common';
import type { LeasedDelivery } from '#database/statements/leases.js';
import { reportFault } from '#runtime/log.js';
import { pause } from '#runtime/persist.js';
import { Pump } from '#runtime/pump.js';
import { SETTINGS } from '#runtime/settings.js';
import { RightOfWay } from '../right-of-way.js';
import type { DispatcherSettings } from '../settings.js';
import { Attempts } from './attempts.js';
import { Lanes } from './lanes.js';
import { Leaser, isFresh, type Lease } from './leaser.js';
import { OAuth2Attempts } from './oauth2-attempts.js';
import { measureAttempt } from './outcome-reports.js';
import { pressureOf, type Outcome } from './outcome.js';
import { Pacer } from './pacer.js';
import { Recorder } from './recorder.js';
import { Shares, type Slot } from './shares.js';
import type { Target } from './target.js';
import { takeTurns } from './turns.js';

const REST_AFTER_OWN_FAULT_MS = 1000;
/** Enough to keep sending while the router fetches and stores more. */
const AMPLE_QUEUED = 2000;

/** Takes deliveries from the lanes through their lease, their request and their outcome. */
@Injectable()
export class Sender implements OnModuleDestroy, OnApplicationShutdown {
  private readonly pump = new Pump('send deliveries', (signal) => this.leaseNext(signal));
  private readonly pacer = new Pacer(() => this.wakeWaiting());
  private readonly shares: Shares;
  private openRequests = 0;
  private onLastAnswer: (() => void) | undefined;

  constructor(
    private readonly lanes: Lanes,
    private readonly leaser: Leaser,
    private readonly attempts: Attempts,
    private readonly oauth2Attempts: OAuth2Attempts,
    private readonly recorder: Recorder,
    rightOfWay: RightOfWay,
    @Inject(SETTINGS) settings: DispatcherSettings,
  ) {
    this.shares = new Shares(settings.HOOKRAIL_MAX_SOCKETS);
    lanes.on('ready', () => this.pump.wake());
    rightOfWay.isSenderBusy = () => this.pacer.isBusy && lanes.queued > AMPLE_QUEUED;
  }

  /** Runs before the process leaves its group. */
  async onModuleDestroy(): Promise<void> {
    await this.pump.stop();
    await this.pacer.drained();
  }

  /** Runs after it has left, so that other senders carry on while the last requests end here. */
  async onApplicationShutdown(): Promise<void> {
    if (this.openRequests > 0) await new Promise<void>((resolve) => (this.onLastAnswer = resolve));
    this.attempts.close();
    await this.recorder.drain();
  }

  private async leaseNext(signal: AbortSignal): Promise<void> {
    if (this.recorder.isBackedUp || this.pacer.isBackedUp) return;
    const slots = takeTurns(this.lanes, this.shares, performance.now());
    if (slots.length === 0) return;

    // A request goes to the version of its endpoint that the lease checked, whatever the lane has by then.
    const targets = new Map(slots.map(({ lane }) => [lane, lane.target!]));
    const ids = slots.map(({ delivery }) => delivery);
    const lease = await this.leaser.lease(ids, [...targets.values()], signal);
    this.pacer.add(slots, (slot) => this.start(slot, targets.get(slot.lane)!, lease));
    this.wakeWaiting();
  }

  private start(slot: Slot, target: Target, lease: Lease): void {
    const delivery = lease.deliveries.get(slot.delivery);
    slot.allowance?.settle(delivery !== undefined);
    if (!delivery) return this.refused(slot, target);
    this.openRequests++;
    const { token } = lease;
    if (!isFresh(lease)) return void this.giveBack(slot, token, 0);
    const end = (result: Outcome | Error) => {
      if (!(result instanceof Error)) return this.answered(slot, delivery, result);
      reportFault('Cannot send a request; no attempt is spent', result);
      void this.giveBack(slot, token, REST_AFTER_OWN_FAULT_MS);
    };
    if (!target.oauth2) return this.attempts.make(target, delivery, lease, end);
    this.oauth2Attempts
      .make({ target, delivery, lease, allowance: slot.allowance })
      .then((result) => ('restMs' in result ? this.giveBack(slot, token, result.restMs) : end(result)), end);
  }

  private answered(slot: Slot, delivery: LeasedDelivery, outcome: Outcome): void {
    measureAttempt(delivery, outcome);
    slot.lane.adapt(pressureOf(outcome));
    void this.recorder.record(outcome).then(() => this.letGo(slot));
    this.close(slot);
  }

  private async giveBack(slot: Slot, token: number, restMs: number): Promise<void> {
    await this.leaser.giveBack(token, [slot.delivery]);
    await pause(restMs);
    this.close(slot);
    slot.lane.fallBehind(0);
    this.letGo(slot);
  }

  /** The pointer was old, or the endpoint has changed, which reading it again will show. */
  private refused(slot: Slot, target: Target): void {
    const { lane } = slot;
    if (lane.target === target) {
      lane.isTargetCurrent = false;
      lane.wasRefused = true;
    } else lane.fallBehind(0);
    this.free(slot);
    this.letGo(slot);
  }

  private close(slot: Slot): void {
    this.free(slot);
    if (--this.openRequests === 0) this.onLastAnswer?.();
  }

  private free(slot: Slot): void {
    this.shares.release(slot, performance.now());
    this.lanes.review(slot.lane);
    this.wakeWaiting();
  }

  private letGo({ lane, delivery }: Slot): void {
    this.lanes.letGo(lane, delivery);
    this.wakeWaiting();
  }

  /** Ready lanes may have been waiting for their turn, a share, the pacer or the recorder. */
  private wakeWaiting(): void {
    if (this.lanes.ready.size > 0 && !this.pacer.isBackedUp) this.pump.wake();
  }
}
