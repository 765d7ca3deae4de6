import { Inject, Injectable, type OnApplicationShutdown, type OnModuleDestroy } from '@nestjs/common';
import { reportFault } from '#runtime/log.js';
import { pause } from '#runtime/persist.js';
import { Pump } from '#runtime/pump.js';
import { SETTINGS } from '#runtime/settings.js';
import type { DispatcherSettings } from '../settings.js';
import { Attempts } from './attempts.js';
import { Lanes } from './lanes.js';
import { Leaser } from './leaser.js';
import { pressureOf, type Outcome } from './outcome.js';
import { Recorder } from './recorder.js';
import { Shares, type Slot } from './shares.js';
import type { Target } from './target.js';
import { takeTurns } from './turns.js';

const REST_AFTER_OWN_FAULT_MS = 1000;

/** Takes deliveries from the lanes through their lease, their request and their outcome. */
@Injectable()
export class Sender implements OnModuleDestroy, OnApplicationShutdown {
  private readonly pump = new Pump('send deliveries', (signal) => this.sendNext(signal));
  private readonly shares: Shares;
  private openRequests = 0;
  private onLastAnswer: (() => void) | undefined;

  constructor(
    private readonly lanes: Lanes,
    private readonly leaser: Leaser,
    private readonly attempts: Attempts,
    private readonly recorder: Recorder,
    @Inject(SETTINGS) settings: DispatcherSettings,
  ) {
    this.shares = new Shares(settings.HOOKRAIL_MAX_SOCKETS);
    lanes.on('ready', () => this.pump.wake());
  }

  /** Runs before the process leaves its group. */
  onModuleDestroy(): Promise<void> {
    return this.pump.stop();
  }

  /** Runs after it has left, so that other senders carry on while the last requests end here. */
  async onApplicationShutdown(): Promise<void> {
    if (this.openRequests > 0) await new Promise<void>((resolve) => (this.onLastAnswer = resolve));
    this.attempts.close();
    await this.recorder.drain();
  }

  private async sendNext(signal: AbortSignal): Promise<void> {
    if (this.recorder.isBackedUp) return;
    const slots = takeTurns(this.lanes, this.shares, performance.now());
    if (slots.length === 0) return;

    // A request goes to the version of its endpoint that the lease checked, whatever the lane has by then.
    const targets = new Map(slots.map(({ lane }) => [lane, lane.target!]));
    const ids = slots.map(({ delivery }) => delivery);
    const lease = await this.leaser.lease(ids, [...targets.values()], signal);
    for (const slot of slots) {
      const delivery = lease.deliveries.get(slot.delivery);
      const target = targets.get(slot.lane)!;
      if (delivery) void this.follow(slot, lease.token, this.attempts.make(target, delivery, lease));
      else this.refused(slot, target);
    }
    this.wakeWaiting();
  }

  private async follow(slot: Slot, token: number, attempt: Promise<Outcome>): Promise<void> {
    const { lane } = slot;
    let outcome: Outcome | undefined;
    this.openRequests++;
    try {
      outcome = await attempt;
      lane.adapt(pressureOf(outcome));
    } catch (error) {
      reportFault('Cannot send a request; no attempt is spent', error);
      await this.leaser.giveBack(token, [slot.delivery]);
      await pause(REST_AFTER_OWN_FAULT_MS);
    }

    const recorded = outcome && this.recorder.record(outcome);
    this.free(slot);
    if (--this.openRequests === 0) this.onLastAnswer?.();
    await recorded;
    if (!outcome) lane.fallBehind(0);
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

  private free(slot: Slot): void {
    this.shares.release(slot, performance.now());
    this.lanes.review(slot.lane);
    this.wakeWaiting();
  }

  private letGo({ lane, delivery }: Slot): void {
    this.lanes.letGo(lane, delivery);
    this.wakeWaiting();
  }

  /** Ready lanes may have been waiting for their turn, a share or the recorder. */
  private wakeWaiting(): void {
    if (this.lanes.ready.size > 0) this.pump.wake();
  }
}
