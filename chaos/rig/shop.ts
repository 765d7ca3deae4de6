import { setTimeout as sleep } from 'node:timers/promises';
import type { DataSource } from 'typeorm';
import { HookrailOutbox, type OutgoingEvent } from '#producer/index.js';
import { until } from '../../test/support/until.js';

const RELAYED_WITHIN_MS = 90_000;

/** A service that writes its events to the outbox in its own database, and leaves relaying to others. */
export class Shop {
  private readonly outbox: HookrailOutbox;

  constructor(
    readonly database: DataSource,
    brokers: string,
  ) {
    this.outbox = new HookrailOutbox({ dataSource: database, brokers, relay: false });
  }

  /** Resolves once it is committed. A transaction that lingers is overtaken by later ones. */
  write(
    events: OutgoingEvent[],
    { lingerMs, rollsBack }: { lingerMs: number; rollsBack: boolean },
  ): Promise<void> {
    return this.database.transaction(async (transaction) => {
      await this.outbox.publishAll(transaction, events);
      await sleep(lingerMs);
      if (rollsBack) throw new Error('Rolled back on purpose');
    });
  }

  /** Resolves once all that is committed by now has left the outbox. */
  async relayed(): Promise<void> {
    const ends = async () => {
      const sql = 'select min(position)::int as first, max(position)::int as last from hookrail_outbox';
      return (await this.database.query<[{ first: number | null; last: number | null }]>(sql))[0];
    };
    const { last } = await ends();
    const isRelayed = async () => ((await ends()).first ?? Infinity) > (last ?? Infinity) || last === null;
    await until('the outbox to be relayed', isRelayed, RELAYED_WITHIN_MS);
  }
}
