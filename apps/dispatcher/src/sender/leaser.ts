import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { loadBodies, type EventBody } from '#database/statements/bodies.js';
import { giveBackLeases, leaseDeliveries, type LeasedDelivery } from '#database/statements/leases.js';
import { reportFault } from '#runtime/log.js';
import { persist } from '#runtime/persist.js';
import { BodyHandover } from '../body-handover.js';
import { Ownership } from './ownership.js';
import type { Target } from './target.js';

/** A pause or a new secret holds a second after it is made, so a lease older than that starts no request. */
const FRESH_MS = 900;
/** Beyond the timeout: time to start the request and to record its outcome. */
const LEASE_MARGIN_MS = 6000;

export interface Lease {
  token: number;
  /** When it was asked for, by `performance.now()`. */
  askedAt: number;
  deliveries: Map<string, LeasedDelivery>;
  bodies: Map<string, EventBody>;
}

export const isFresh = ({ askedAt }: Pick<Lease, 'askedAt'>): boolean =>
  performance.now() - askedAt < FRESH_MS;

const termsOf = ({ id, version, policy }: Target) => ({
  id,
  version,
  leaseMs: policy.timeoutMs + LEASE_MARGIN_MS,
});

@Injectable()
export class Leaser {
  constructor(
    private readonly database: Database,
    private readonly ownership: Ownership,
    private readonly handover: BodyHandover,
  ) {}

  /** Leases what it may of these deliveries, and returns while that is fresh. It waits out an outage. */
  async lease(ids: string[], targets: Target[], signal: AbortSignal): Promise<Lease> {
    const token = randomInt(2 ** 48 - 1);
    const endpoints = targets.map(termsOf);
    const bodies = new Map<string, EventBody>();
    let rounds = 0;
    let askedAt = 0;

    const renewUntilFresh = async () => {
      while (!signal.aborted) {
        askedAt = performance.now();
        rounds++;
        const request = { token, claims: this.ownership.claims, deliveries: ids, endpoints };
        const leased = await leaseDeliveries(this.database.hot, request);
        const deliveries = new Map(leased.map((delivery) => [delivery.id, delivery]));
        // An earlier round may hold some that have been paused or taken away since.
        if (rounds > 1 && leased.length < ids.length) {
          const refused = ids.filter((id) => !deliveries.has(id));
          await giveBackLeases(this.database.general, token, refused);
        }
        await this.findBodies(leased, bodies);
        if (isFresh({ askedAt })) return deliveries;
      }
      return undefined;
    };

    const deliveries = await persist('lease deliveries', renewUntilFresh, signal);
    if (!deliveries) await this.giveBack(token, ids);
    return { token, askedAt, deliveries: deliveries ?? new Map(), bodies };
  }

  /** A fresh lease for one delivery of an old one, unless its endpoint has changed or the database cannot say. */
  async renew(lease: Lease, id: string, target: Target): Promise<Lease | undefined> {
    const { token } = lease;
    try {
      for (const until = performance.now() + LEASE_MARGIN_MS; performance.now() < until;) {
        const askedAt = performance.now();
        const request = {
          token,
          claims: this.ownership.claims,
          deliveries: [id],
          endpoints: [termsOf(target)],
        };
        if ((await leaseDeliveries(this.database.hot, request)).length === 0) break;
        if (isFresh({ askedAt })) return { ...lease, askedAt };
      }
    } catch (error) {
      reportFault('Cannot renew a lease', error);
    }
    return undefined;
  }

  private async findBodies(leased: LeasedDelivery[], bodies: Lease['bodies']): Promise<void> {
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

  /** Should this fail, the leases run out by themselves. */
  async giveBack(token: number, ids: string[]): Promise<void> {
    await giveBackLeases(this.database.general, token, ids).catch(() => {});
  }
}
