import { randomInt } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#database/database.js';
import { loadBodies, type EventBody } from '#database/statements/bodies.js';
import {
  giveBackLeases,
  leaseDeliveries,
  type HeldLease,
  type LeasedDelivery,
  type LeaseTerms,
} from '#database/statements/leases.js';
import { Batcher } from '#runtime/batcher.js';
import { reportFault } from '#runtime/log.js';
import { persist } from '#runtime/persist.js';
import { BodyHandover } from './body-handover.js';
import { Ownership } from './ownership.js';
import type { Slot } from './shares.js';
import type { Target } from './target.js';

/** A pause or a new secret holds a second after it is made, so a lease older than that starts no request. */
const FRESH_MS = 900;
/** Beyond the timeout: time to start the request and to record its outcome. */
const LEASE_MARGIN_MS = 6000;

export interface Lease {
  token: number;
  /** When it was asked for, by `performance.now()`. */
  askedAt: number;
}

export const newLease = (): Lease => ({ token: randomInt(2 ** 48 - 1), askedAt: performance.now() });

export const isFresh = ({ askedAt }: Lease): boolean => performance.now() - askedAt < FRESH_MS;

@Injectable()
export class Leaser implements OnModuleDestroy {
  private readonly givingUp = new AbortController();
  private readonly givingBack = new Batcher<HeldLease>(async (leases) => {
    const giveBack = () => giveBackLeases(this.database.hot, leases);
    await persist('give leases back', giveBack, this.givingUp.signal);
  });

  constructor(
    private readonly database: Database,
    private readonly ownership: Ownership,
    private readonly handover: BodyHandover,
  ) {}

  onModuleDestroy(): void {
    setTimeout(() => this.givingUp.abort(), LEASE_MARGIN_MS).unref();
  }

  termsOf({ token }: Lease, slots: { target: Target }[]): LeaseTerms {
    const endpoints = [...new Set(slots.map(({ target }) => target))].map(({ id, version, policy }) => ({
      id,
      version,
      leaseMs: policy.timeoutMs + LEASE_MARGIN_MS,
    }));
    return { token, claims: this.ownership.claims, endpoints };
  }

  /** Leases what it may for these slots, and returns while that is fresh. It waits out an outage. */
  async lease(slots: Slot[], signal: AbortSignal) {
    const lease = newLease();
    const ids = slots.map(({ delivery }) => delivery);
    const bodies = new Map<string, EventBody>();
    const giveBack = (some: string[]) => Promise.all(some.map((id) => this.giveBack(lease, id)));
    let rounds = 0;

    const renewUntilFresh = async () => {
      while (!signal.aborted) {
        lease.askedAt = performance.now();
        rounds++;
        const leased = await leaseDeliveries(this.database.hot, { ...this.termsOf(lease, slots), ids });
        const deliveries = new Map(leased.map((delivery) => [delivery.id, delivery]));
        // An earlier round may hold some that have been paused or taken away since.
        if (rounds > 1) await giveBack(ids.filter((id) => !deliveries.has(id)));
        await this.findBodies(leased, bodies);
        if (isFresh(lease)) return deliveries;
      }
      return undefined;
    };

    const deliveries = await persist('lease deliveries', renewUntilFresh, signal);
    if (!deliveries) await giveBack(ids);
    return { lease, deliveries: deliveries ?? new Map<string, LeasedDelivery>(), bodies };
  }

  /** A fresh lease for one delivery of an old one, unless its endpoint has changed or the database cannot say. */
  async renew({ token }: Lease, id: string, target: Target): Promise<Lease | undefined> {
    try {
      for (const until = performance.now() + LEASE_MARGIN_MS; performance.now() < until;) {
        const lease = { token, askedAt: performance.now() };
        const request = { ...this.termsOf(lease, [{ target }]), ids: [id] };
        if ((await leaseDeliveries(this.database.hot, request)).length === 0) break;
        if (isFresh(lease)) return lease;
      }
    } catch (error) {
      reportFault('Cannot renew a lease', error);
    }
    return undefined;
  }

  /** It waits out an outage. Should the process stop first, the lease runs out by itself. */
  giveBack({ token }: Lease, id: string): Promise<void> {
    return this.givingBack.add({ token, id });
  }

  private async findBodies(leased: LeasedDelivery[], bodies: Map<string, EventBody>): Promise<void> {
    const lacking: LeasedDelivery[] = [];
    for (const delivery of leased) {
      const body = this.handover.take(delivery.id) ?? bodies.get(delivery.id);
      if (body) bodies.set(delivery.id, body);
      else lacking.push(delivery);
    }
    if (lacking.length === 0) return;
    const stored = await loadBodies(this.database.bodies, lacking);
    for (const { id, eventSeq } of lacking) if (stored.has(eventSeq)) bodies.set(id, stored.get(eventSeq)!);
  }
}
