import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Claim } from '#database/statements/idempotent-calls.js';
import { reportFault } from '#runtime/log.js';
import { accessOf } from '../auth/access.js';
import { toClaim } from './idempotency-key.js';
import { IdempotentCalls } from './idempotent-calls.js';
import { honoursIdempotencyKey } from './once.js';

declare module 'fastify' {
  interface FastifyRequest {
    claim?: Claim;
  }
}

/**
 * Claims a request's `Idempotency-Key`, once `AccessGuard` has let it in. With `releaseClaims` it does an
 * interceptor's work, without the observables that one would add to requests that have no key.
 */
@Injectable()
export class IdempotencyGuard implements CanActivate {
  constructor(private readonly calls: IdempotentCalls) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (!request.headers['idempotency-key'] || !honoursIdempotencyKey(context.getHandler())) return true;
    const claim = toClaim(request, accessOf(context.getHandler(), context.getClass()));
    return this.claim(claim, context.switchToHttp().getResponse<FastifyReply>());
  }

  private async claim(claim: Claim, reply: FastifyReply): Promise<true> {
    const seed = await this.calls.begin(claim);
    reply.request.claim = claim;
    reply.request.once = {
      seed,
      keep: async (body, transaction) => {
        // Nest sets the route's status before it calls the route.
        await this.calls.keep(claim, { status: reply.statusCode, body: JSON.stringify(body) }, transaction);
        return body;
      },
    };
    return true;
  }
}

/** Frees the key of a request that failed before its answer leaves, so that a repeat need not wait. */
export function releaseClaims(fastify: FastifyInstance, calls: IdempotentCalls): void {
  fastify.addHook('onSend', (request, reply, _, done) => {
    if (!request.claim || reply.statusCode < 400) return done();
    void calls
      .release(request.claim)
      .catch((error: unknown) => reportFault('Cannot free an Idempotency-Key; it runs out by itself', error))
      .then(() => done());
  });
}
