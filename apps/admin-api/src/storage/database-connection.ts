import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { DataSource, QueryRunnerAlreadyReleasedError } from 'typeorm';
import { Database } from '#database/database.js';
import { assertMigrated } from '#database/schema-version.js';
import { isMissingTable } from '#database/sql-errors.js';
import { pause, persist } from '#runtime/persist.js';
import { Readiness } from '#runtime/readiness.js';
import { UserError } from '#runtime/user-error.js';

const START_UP_WAIT_MS = 2000;

/** SQL states for connections, logins, deadlocks, resources, shutdowns, timeouts and a standby. */
const OUTAGE_STATE = /^((08|28|3D|40|53|55|57|58)[\dA-Z]{3}|25006|25P03)$/;
const SOCKET_ERROR = /^E[A-Z_]{3,}$/;
/** pg gives these no code. */
const OUTAGE_MESSAGE =
  /Connection terminated|timeout exceeded|timeout expired|Query read timeout|not queryable/;

/** Connects TypeORM, for as long as that takes, and knows an outage from a bug. */
@Injectable()
export class DatabaseConnection implements OnModuleInit, OnApplicationShutdown {
  private readonly stopping = new AbortController();
  private connecting: Promise<unknown> | undefined;

  constructor(
    private readonly dataSource: DataSource,
    private readonly database: Database,
    readiness: Readiness,
  ) {
    readiness.add('database', () => this.check());
  }

  async onModuleInit(): Promise<void> {
    const { signal } = this.stopping;
    this.connecting = persist('connect to the database', () => this.dataSource.initialize(), signal);
    await Promise.race([this.connecting, pause(START_UP_WAIT_MS, signal)]);
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.connecting;
    await Promise.all([this.database.close(), this.dataSource.isInitialized && this.dataSource.destroy()]);
  }

  isToBlameFor(error: unknown): boolean {
    if (!this.dataSource.isInitialized || error instanceof QueryRunnerAlreadyReleasedError) return true;
    // A connection was refused for its pooler or its schema.
    if (error instanceof UserError) return true;
    if (!(error instanceof Error)) return false;
    const { code = '' } = error as NodeJS.ErrnoException;
    const isSocketError = SOCKET_ERROR.test(code) && !code.startsWith('ERR_');
    return (
      isSocketError || isMissingTable(error) || OUTAGE_STATE.test(code) || OUTAGE_MESSAGE.test(error.message)
    );
  }

  private async check(): Promise<void> {
    await assertMigrated(this.database.general);
    if (!this.dataSource.isInitialized) throw new Error('Connecting');
  }
}
