import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { EventBody } from '#database/statements/bodies.js';
import type { LeasedDelivery } from '#database/statements/leases.js';
import type { Masker } from '#domain/masking.js';
import { TokenKeeper, type Token } from '#egress/token-keeper.js';
import { requestToken, TokenError } from '#egress/token-request.js';
import { pause, withinTime } from '#runtime/persist.js';
import { Clock } from '../clock.js';
import type { Allowance } from './allowance.js';
import { Attempts } from './attempts.js';
import { ownCopy } from './body-handover.js';
import { isFresh, Leaser, type Lease } from './leaser.js';
import type { Outcome } from './outcome.js';
import { USER_AGENT, type Target } from './target.js';

/** Well within the margin of a lease. */
const LONGEST_WAIT_FOR_ALLOWANCE_MS = 3000;

interface Work {
  target: Target;
  delivery: LeasedDelivery;
  body: EventBody;
  lease: Lease;
  allowance: Allowance | undefined;
}

interface Progress extends Work {
  keeper: TokenKeeper;
  startedAtMs: number;
  /** Of the timeout. Waiting for Hookrail's own database or for the rate limit spends none. */
  spentMs: number;
}

/** Nothing was sent, so the delivery is to be given back. */
type Postponed = { restMs: number };

/** Attempts that need an access token: it is fetched if there is none, and renewed once on a 401. */
@Injectable()
export class OAuth2Attempts {
  /** Tokens outlive lanes, and changes to an endpoint that do not concern them. */
  private readonly keepers = new LRUCache<string, TokenKeeper>({
    max: 10_000,
    memoMethod: () => new TokenKeeper(),
  });
  private readonly maskers = new WeakMap<Token, { version: number; masker: Masker }>();

  constructor(
    private readonly attempts: Attempts,
    private readonly leaser: Leaser,
    private readonly clock: Clock,
  ) {}

  /** Rejects only on a fault of Hookrail's own. */
  async make(work: Work): Promise<Outcome | Postponed> {
    work.body = ownCopy(work.body);
    const { target, delivery, body, lease } = work;
    // With the timeout in the key, a shared token request ends in time for everyone who waits for it.
    const key = hash('sha256', JSON.stringify([target.id, target.oauth2, target.policy.timeoutMs]));
    const attempt = { ...work, keeper: this.keepers.memo(key), startedAtMs: this.clock.now(), spentMs: 0 };
    try {
      return await this.run(attempt);
    } catch (error) {
      if (!(error instanceof TokenError)) throw error;
      const failure = { code: 'TOKEN_ERROR', message: error.message } as const;
      return this.attempts.fail(target, delivery, body, lease, attempt.startedAtMs, failure);
    }
  }

  private async run(attempt: Progress): Promise<Outcome | Postponed> {
    const { keeper } = attempt;
    let token = keeper.current;
    if (!token) {
      if (keeper.restMs > 0) return { restMs: keeper.restMs };
      token = await spend(attempt, this.obtain(attempt));
      if (!(await this.mayStartLate(attempt))) return { restMs: 0 };
    }
    const first = await this.send(attempt, token);
    if (first.status !== 401 || !keeper.refuse(token)) return first;

    if (timeLeftMs(attempt) <= 0 || !(await this.isStillLeased(attempt))) return first;
    const renewed = await spend(
      attempt,
      withinTime(this.obtain(attempt), timeLeftMs(attempt), renewedTooLate),
    );
    return (await this.mayStartLate(attempt)) ? this.send(attempt, renewed) : first;
  }

  private obtain({ keeper, target }: Progress): Promise<Token> {
    const { oauth2, masker, policy } = target;
    const request = { auth: oauth2!, masker, userAgent: USER_AGENT, timeoutMs: policy.timeoutMs };
    return keeper.obtain(() => requestToken(this.attempts.http, request));
  }

  /** Requests that waited for one token must not pass the rate limit together, nor outlive a pause. */
  private async mayStartLate(attempt: Progress): Promise<boolean> {
    const { allowance } = attempt;
    if (!allowance) return this.isStillLeased(attempt);
    const waitMs = allowance.waitMs();
    if (waitMs > LONGEST_WAIT_FOR_ALLOWANCE_MS) return false;
    allowance.reserve();
    await pause(waitMs);
    const mayStart = await this.isStillLeased(attempt);
    allowance.settle(mayStart);
    return mayStart;
  }

  private async isStillLeased(attempt: Progress): Promise<boolean> {
    if (isFresh(attempt.lease)) return true;
    const renewed = await this.leaser.renew(attempt.lease, attempt.delivery.id, attempt.target);
    if (renewed) attempt.lease = renewed;
    return renewed !== undefined;
  }

  private async send(attempt: Progress, token: Token): Promise<Outcome> {
    const { target, delivery, body, lease, startedAtMs, spentMs } = attempt;
    const bearer = { token: token.value, masker: this.maskerOf(target, token), startedAtMs, spentMs };
    const result = await spend(
      attempt,
      new Promise<Outcome | Error>((end) => this.attempts.make(target, delivery, body, lease, end, bearer)),
    );
    if (result instanceof Error) throw result;
    if (result.errorCode === null) attempt.keeper.accept(token);
    return result;
  }

  private maskerOf({ version, masker }: Target, token: Token): Masker {
    if (this.maskers.get(token)?.version !== version) {
      this.maskers.set(token, { version, masker: masker.and([token.value, token.previous ?? '']) });
    }
    return this.maskers.get(token)!.masker;
  }
}

const renewedTooLate = () => new TokenError('The receiver answered 401, and no new token came in time');

const timeLeftMs = ({ target, spentMs }: Progress) => target.policy.timeoutMs - spentMs;

function spend<Value>(attempt: Progress, step: Promise<Value>): Promise<Value> {
  const from = performance.now();
  return step.finally(() => (attempt.spentMs += performance.now() - from));
}
