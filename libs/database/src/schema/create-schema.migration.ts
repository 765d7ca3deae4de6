import type { MigrationInterface, QueryRunner } from 'typeorm';
import { defaultPartition, partitionedTables } from '../time-partitions.js';
import { accessTables } from './access.js';
import { alertTables } from './alerts.js';
import { configurationTables } from './configuration.js';
import { deliveryTables } from './deliveries.js';
import { eventTables } from './events.js';
import { jobTables } from './jobs.js';
import { notificationTables } from './notifications.js';
import { operatingTables } from './operating.js';
import { sourceTables } from './sources.js';
import { statsTables } from './stats.js';
import { triggers } from './triggers.js';

export class CreateSchema1798848000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const part of [
      configurationTables,
      operatingTables,
      triggers,
      eventTables,
      sourceTables,
      deliveryTables,
      alertTables,
      notificationTables,
      jobTables,
      statsTables,
      accessTables,
    ])
      await runner.query(part);
    for (const table of partitionedTables) {
      await runner.query(
        `create table hookrail.${defaultPartition(table)} partition of hookrail.${table.name} default`,
      );
    }
  }

  down(): Promise<void> {
    throw new Error('To remove Hookrail, drop the schema hookrail');
  }
}
