import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { EntityManager } from 'typeorm';

/** What a route needs to do its work once for each `Idempotency-Key`. One that is harmless to repeat needs none. */
export interface Once {
  /** The same in every try of the request. Absent without a key. */
  seed?: string;
  /**
   * Stores the answer for repeats, and returns it. Given the work's transaction, both commit or neither does.
   * It is kept for a day whatever is erased meanwhile, so it must hold no event's data and no receiver's response.
   */
  keep<Body>(body: Body, transaction?: EntityManager): Promise<Body>;
}

declare module 'fastify' {
  interface FastifyRequest {
    once?: Once;
  }
}

const WITHOUT_KEY: Once = { keep: (body) => Promise.resolve(body) };

const TAKES_ONCE = Symbol('takes Once');

/** A route honours `Idempotency-Key` by having this parameter. */
export const OncePerKey = createParamDecorator(
  (_: unknown, context: ExecutionContext): Once =>
    context.switchToHttp().getRequest<FastifyRequest>().once ?? WITHOUT_KEY,
  [(controller, method) => Reflect.defineMetadata(TAKES_ONCE, true, Reflect.get(controller, method!))],
);

export const honoursIdempotencyKey = (handler: object): boolean => Reflect.hasMetadata(TAKES_ONCE, handler);
