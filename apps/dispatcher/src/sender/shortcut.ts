import { EventEmitter, once } from 'node:events';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { LeaseTerms } from '#database/statements/leases.js';
import { asLeased, type NewDelivery, type Stored } from '#database/statements/store-batch.js';
import { pause, waitWhile } from '#runtime/persist.js';
import { BodyHandover } from './body-handover.js';
import { Lanes } from './lanes.js';
import { Leaser, newLease } from './leaser.js';
import { Ownership } from './ownership.js';
import { Pacer } from './pacer.js';
import { Recorder } from './recorder.js';
import { Requests } from './requests.js';
import { Sender } from './sender.js';
import { Shares, type Slot } from './shares.js';

/** Enough to keep sending while the router fetches and stores more. */
const ENOUGH_LEASED = 500;
/** Bounded, so that a flood is still read quickly and the events behind it are not kept waiting. */
const WAIT_MS_PER_RECORD = { forSender: 0.12, forEndpoints: 0.5 };
/** Each lane takes memory, so the router opens few more while this many have yet to be read. */
const MOST_UNREAD_LANES = 1000;
/** A statement whose connection broke may still commit. */
const LAST_COMMIT_MS = 500;

/** Slots that are held for new deliveries while they are being stored. Exactly one of its methods must be called. */
export interface Reservation {
  /** Absent if no delivery can start at once. */
  terms: LeaseTerms | undefined;
  start(stored: Stored): void;
  /** Nothing was stored. */
  release(): void;
  /** The database did not say whether it stored them. */
  giveBack(): void;
}

/**
 * The way from a process's router to its own sender. A new delivery that could start at once is leased by the
 * statement that stores it, which saves a pointer, a second statement and reading its body back.
 */
@Injectable()
export class Shortcut implements OnModuleDestroy {
  private readonly events = new EventEmitter<{ room: [] }>().setMaxListeners(0);
  /** Apart from the sender's, so that a flood of new deliveries cannot starve those in the lanes. */
  private readonly pacer = new Pacer(ENOUGH_LEASED, () => this.events.emit('room'));
  private isStopping = false;

  constructor(
    private readonly lanes: Lanes,
    private readonly shares: Shares,
    private readonly ownership: Ownership,
    private readonly leaser: Leaser,
    private readonly requests: Requests,
    private readonly recorder: Recorder,
    private readonly sender: Sender,
    private readonly handover: BodyHandover,
  ) {}

  onModuleDestroy(): void {
    this.isStopping = true;
  }

  /** Sending goes first: what is routed ahead of it misses the shortcut, and so does all that queues behind that. */
  async beforeRouting(records: number): Promise<void> {
    const isAhead = () => this.sender.isShortOfCpu || this.shares.isBrieflyShortOf(records);
    await waitWhile(isAhead, records * WAIT_MS_PER_RECORD.forSender);
    const isCrowded = () => this.sender.isCrowded || this.lanes.unread > MOST_UNREAD_LANES;
    await waitWhile(isCrowded, records * WAIT_MS_PER_RECORD.forEndpoints);
  }

  /** Resolves once what was leased earlier has mostly started. */
  async room(): Promise<void> {
    while (this.pacer.isBackedUp) await once(this.events, 'room');
  }

  /** Takes a slot for each delivery that has nothing ahead of it in its lane, and marks it to be leased. */
  reserve(deliveries: NewDelivery[]): Reservation {
    const { lanes, shares, requests } = this;
    const lease = newLease();
    const held: { slot: Slot; delivery: NewDelivery }[] = [];
    const queued: NewDelivery[] = [];
    const isOpen = !this.isStopping && !this.recorder.isBackedUp;
    shares.age(lease.askedAt);
    for (const delivery of deliveries) {
      if (!this.ownership.isAssigned(delivery.partition)) continue;
      const lane = isOpen && !delivery.isOrdered ? lanes.find(delivery.endpoint) : undefined;
      if (lane?.isClear && !lane.knows(delivery.id) && shares.allows(lane, delivery.bytes)) {
        delivery.wantsLease = true;
        lanes.take(lane, delivery.id);
        held.push({ slot: shares.take(lane, delivery.id, delivery.bytes, lease.askedAt), delivery });
      } else queued.push(delivery);
    }

    return {
      terms:
        held.length > 0
          ? this.leaser.termsOf(
              lease,
              held.map(({ slot }) => slot),
            )
          : undefined,
      start: (stored) => {
        this.handover.offer(queued);
        this.pacer.add(held, ({ slot, delivery }) =>
          requests.start(slot, lease, asLeased(delivery, stored), delivery.event),
        );
      },
      release: () => held.forEach(({ slot }) => requests.release(slot)),
      giveBack: () =>
        void pause(LAST_COMMIT_MS).then(() =>
          held.forEach(({ slot }) => void requests.giveBack(slot, lease, 0)),
        ),
    };
  }
}
