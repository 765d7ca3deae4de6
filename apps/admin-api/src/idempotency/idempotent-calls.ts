import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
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
import { shownIn } from '../http/shown-in.js';
import { Problem } from '../problems/problem.js';
import type { Answer } from './earlier-answer.js';
import { IDEMPOTENCY_HEADER } from './idempotency-key.js';

const ANSWER_LIFE_MS = 24 * 3600_000;
/** Longer than the timeouts of the database and of Kafka let a request run. It frees the key after a crash. */
const CLAIM_LIFE_MS = 60_000;
/** A twin of a running request waits about three seconds for its answer. */
const WAITS_MS = [0, 25, 50, 100, 200, 400, 800, 1600];
const PURGE_INTERVAL_MS = 60_000;
const PURGE_BATCH = 1000;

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

  /** Returns the answer that the same request got before. Without one, the claim holds until `finish`. */
  async begin(claim: Claim): Promise<Answer | undefined> {
    for (const waitMs of WAITS_MS) {
      if (waitMs > 0) await sleep(waitMs);
      if (await claimCall(this.database.general, claim, CLAIM_LIFE_MS)) return undefined;
      const earlier = await findCall(this.database.general, claim.id);
      if (earlier && earlier.requestDigest !== claim.requestDigest) {
        throw Problem.inField(
          IDEMPOTENCY_HEADER,
          'was used with another path or body',
          'IDEMPOTENCY_KEY_REUSED',
        );
      }
      if (earlier?.answer) return this.keyring.open<Answer>(earlier.answer, claim.id);
    }
    throw Problem.inField(
      IDEMPOTENCY_HEADER,
      'belongs to a request that is still running',
      'IDEMPOTENCY_KEY_IN_USE',
    );
  }

  /** Keeps a success. A failure frees the key for another try. */
  async finish(claim: Claim, answer: Answer): Promise<void> {
    if (answer.status >= 400) return releaseCall(this.database.general, claim);
    // An operator's answer that shows one workspace's data, as a rejected event does, is deleted with it.
    const workspaceId = claim.workspaceId ?? shownIn(answer.body).workspace;
    const sealed = this.keyring.seal(answer, claim.id);
    await storeAnswer(this.database.general, { ...claim, workspaceId }, sealed, ANSWER_LIFE_MS);
  }
}
