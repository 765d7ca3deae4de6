import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { Routine } from '#runtime/routine.js';

const SYNC_INTERVAL_MS = 10_000;
/** More than two ordinary clocks drift apart in that time. */
const DRIFT_MS = 2;

/**
 * The database's time, which is the one that leases and due times go by. It is kept at or just behind the
 * real thing, so that nothing is thought due early, and it ignores this machine's own idea of the date.
 */
@Injectable()
export class Clock implements OnModuleInit, OnApplicationShutdown {
  private offsetMs: number | undefined;
  private readonly syncing = new Routine("read the database's clock", SYNC_INTERVAL_MS, () => this.sync());

  constructor(private readonly database: Database) {}

  now(): number {
    return performance.now() + this.offsetMs!;
  }

  /** Must have resolved before `now` is used. */
  async ready(): Promise<void> {
    if (this.offsetMs === undefined) await this.sync();
  }

  onModuleInit(): void {
    this.syncing.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.syncing.stop();
  }

  private async sync(): Promise<void> {
    let offsetMs = (this.offsetMs ?? -Infinity) - DRIFT_MS;
    for (let sample = 0; sample < 3; sample++) {
      const asked = performance.now();
      const databaseMs = await this.database.now();
      offsetMs = Math.max(databaseMs - performance.now(), Math.min(offsetMs, databaseMs - asked));
    }
    this.offsetMs = offsetMs;
  }
}
