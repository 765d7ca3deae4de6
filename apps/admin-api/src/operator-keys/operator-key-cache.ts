import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import type { OperatorKeyEntity } from '#database/entities/operator-key.entity.js';
import { Batcher } from '#runtime/batcher.js';
import { Routine } from '#runtime/routine.js';
import { keyDigest } from '../api-keys/key-text.js';

const POLL_INTERVAL_MS = 500;

export type OperatorKey = Pick<OperatorKeyEntity, 'id' | 'name' | 'scope'>;

/** All named keys in memory, so that publishing needs no query and carries on while the database is away. */
@Injectable()
export class OperatorKeyCache implements OnModuleInit, BeforeApplicationShutdown {
  private byDigest = new Map<string, OperatorKey>();
  // Callers that come during a load share the next one, so a flood of wrong keys is one query at a time.
  private readonly loads = new Batcher<void>(() => this.load());
  private readonly poll = new Routine('read the operator keys', POLL_INTERVAL_MS, () => this.refresh());

  constructor(private readonly database: Database) {}

  onModuleInit(): void {
    this.poll.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.poll.stop();
  }

  find(text: string): OperatorKey | undefined {
    return this.byDigest.get(keyDigest(text));
  }

  /** Takes in every change that was committed before this call. */
  refresh(): Promise<void> {
    return this.loads.add();
  }

  private async load(): Promise<void> {
    const { rows } = await this.database.hot.query<OperatorKey & { digest: string }>(
      'select id, name, scope, digest from hookrail.operator_keys',
    );
    this.byDigest = new Map(rows.map((key) => [key.digest, key]));
  }
}
