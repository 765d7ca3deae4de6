import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database } from '#database/database.js';
import {
  claimCall,
  findCall,
  purgeExpiredCalls,
  releaseCall,
  storeAnswer,
  type Claim,
} from '#database/statements/idempotent-calls.js';
import { Keyring } from '#domain/keyring.js';
import { Routine } from '#runtime/routine.js';
import { Problem } from '../problems/problem.js';
import { connectionOf } from '../storage/connection-of.js';
import { EarlierAnswer, type Answer } from './earlier-answer.js';
import { IDEMPOTENCY_HEADER } from './idempotency-key.js';

const KEY_LIFE_MS = 24 * 3600_000;
/** Longer than the timeouts of the database and of Kafka let a request run. It frees the key after a crash. */
const CLAIM_LIFE_MS = 60_000;
/** A twin of a running request waits about three seconds for its answer. */
const WAITS_MS = [0, 25, 50, 100, 200, 400, 800, 1600];
const PURGE_INTERVAL_MS = 60_000;
const PURGE_BATCH = 1000;

const inUse = () =>
  Problem.inField(IDEMPOTENCY_HEADER, 'belongs to a request that is still running', 'IDEMPOTENCY_KEY_IN_USE');

@Injectable()
export class IdempotentCalls implements OnModuleInit, BeforeApplicationShutdown {
  private readonly purge = new Routine('purge expired idempotency keys', PURGE_INTERVAL_MS, async () =>
    (await purgeExpiredCalls(this.database.general, PURGE_BATCH)) === PURGE_BATCH ? 0 : undefined,
  );

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  onModuleInit(): void {
    this.purge.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.purge.stop();
  }

  /** Returns the request's seed, and holds its key until `keep` or `release`. It throws the answer that it got before. */
  async begin(claim: Claim): Promise<string> {
    for (const waitMs of WAITS_MS) {
      if (waitMs > 0) await sleep(waitMs);
      const seed = await claimCall(this.database.general, claim, {
        heldMs: CLAIM_LIFE_MS,
        lifeMs: KEY_LIFE_MS,
      });
      if (seed) return seed;
      const earlier = await findCall(this.database.general, claim.id);
      if (earlier && earlier.requestDigest !== claim.requestDigest) {
        throw Problem.inField(
          IDEMPOTENCY_HEADER,
          'was used with another path or body',
          'IDEMPOTENCY_KEY_REUSED',
        );
      }
      if (earlier?.answer) throw new EarlierAnswer(this.keyring.open<Answer>(earlier.answer, claim.id));
    }
    throw inUse();
  }

  /** It throws if the claim ran out and a repeat has taken over, which rolls the transaction back. */
  async keep(claim: Claim, answer: Answer, transaction?: EntityManager): Promise<void> {
    const database = transaction ? await connectionOf(transaction) : this.database.general;
    if (!(await storeAnswer(database, claim, this.keyring.seal(answer, claim.id)))) throw inUse();
  }

  release(claim: Claim): Promise<void> {
    return releaseCall(this.database.general, claim);
  }
}
