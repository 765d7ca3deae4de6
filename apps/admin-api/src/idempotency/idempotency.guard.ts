import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Claim } from '#database/statements/idempotent-calls.js';
import { reportFault } from '#runtime/log.js';
import { accessOf } from '../auth/access.js';
import { EarlierAnswer } from './earlier-answer.js';
import { honoursIdempotencyKey, toClaim } from './idempotency-key.js';
import { IdempotentCalls } from './idempotent-calls.js';

declare module 'fastify' {
  interface FastifyRequest {
    claim?: Claim;
  }
}

/**
 * Claims a request's `Idempotency-Key`, once `AccessGuard` has let it in. With `keepAnswers` it does an
 * interceptor's work, without the observables that one would add to requests that have no key.
 */
@Injectable()
export class IdempotencyGuard implements CanActivate {
  constructor(private readonly calls: IdempotentCalls) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (!request.headers['idempotency-key'] || !honoursIdempotencyKey(request.method)) return true;
    return this.claim(request, toClaim(request, accessOf(context.getHandler(), context.getClass())));
  }

  private async claim(request: FastifyRequest, claim: Claim): Promise<true> {
    const earlier = await this.calls.begin(claim);
    if (earlier) throw new EarlierAnswer(earlier);
    request.claim = claim;
    return true;
  }
}

/** Settles each claim before its answer leaves, so that a repeat finds the answer or a free key. */
export function keepAnswers(fastify: FastifyInstance, calls: IdempotentCalls): void {
  fastify.addHook<string | Buffer | undefined>('onSend', (request, reply, payload, done) => {
    if (!request.claim) return done();
    void calls
      .finish(request.claim, { status: reply.statusCode, body: payload?.toString() })
      // The work is done, so its caller still gets the answer.
      .catch((error: unknown) => reportFault('Cannot keep the answer to an Idempotency-Key', error))
      .then(() => done());
  });
}
