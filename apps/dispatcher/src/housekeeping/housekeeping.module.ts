import { Module, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { ensurePartitions } from '#database/time-partitions.js';
import { Routine } from '#runtime/routine.js';

@Module({})
export class HousekeepingModule implements OnModuleInit, OnModuleDestroy {
  private readonly routines: Routine[];

  constructor(database: Database) {
    this.routines = [new Routine('create time partitions', 60_000, () => ensurePartitions(database))];
  }

  onModuleInit(): void {
    for (const routine of this.routines) routine.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.routines.map((routine) => routine.stop()));
  }
}
