import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Pump } from '#runtime/pump.js';
import { Lanes } from './lanes.js';
import { Leaser } from './leaser.js';
import { Pacer } from './pacer.js';
import { Recorder } from './recorder.js';
import { Requests } from './requests.js';
import { Shares } from './shares.js';
import { Turns } from './turns.js';

const ENOUGH_LEASED = 200;
const AMPLE_READY_WORKSPACES = 1000;

/** Leases the deliveries that wait in the lanes, and starts their requests. */
@Injectable()
export class Sender implements OnModuleDestroy {
  private readonly pump = new Pump('send deliveries', (signal) => this.leaseNext(signal));
  private readonly pacer = new Pacer(ENOUGH_LEASED, () => this.wakeWaiting());

  constructor(
    private readonly lanes: Lanes,
    private readonly shares: Shares,
    private readonly leaser: Leaser,
    private readonly requests: Requests,
    private readonly recorder: Recorder,
  ) {
    lanes.on('ready', () => this.pump.wake());
    lanes.on('freed', () => this.wakeWaiting());
  }

  get isShortOfCpu(): boolean {
    return this.pacer.isBusy && this.lanes.ready.size > 0;
  }

  /** Whether making more lanes ready would only take memory. */
  get isCrowded(): boolean {
    return this.pacer.isBusy && this.lanes.ready.size > AMPLE_READY_WORKSPACES;
  }

  /** Runs before the process leaves its group. */
  async onModuleDestroy(): Promise<void> {
    await this.pump.stop();
    await this.pacer.drained();
  }

  private async leaseNext(signal: AbortSignal): Promise<void> {
    if (this.recorder.isBackedUp || this.pacer.isBackedUp) return;
    const slots = new Turns(this.lanes, this.shares, performance.now()).take();
    if (slots.length === 0) return;

    const { lease, deliveries, bodies } = await this.leaser.lease(slots, signal);
    this.pacer.add(slots, (slot) =>
      this.requests.start(slot, lease, deliveries.get(slot.delivery), bodies.get(slot.delivery)),
    );
    this.wakeWaiting();
  }

  /** Ready lanes may have been waiting for their turn, a share, the pacer or the recorder. */
  private wakeWaiting(): void {
    if (this.lanes.ready.size > 0 && !this.pacer.isBackedUp) this.pump.wake();
  }
}
