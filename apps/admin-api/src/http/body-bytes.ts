import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { withoutByteOrderMark } from '#domain/json-spans.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    largeBodyLimit?: number;
  }
}

const NO_BYTES = Buffer.alloc(0);

/** Raises the body limit of an operator's route. */
export const LargeBody = (largeBodyLimit: number): MethodDecorator => RouteConfig({ largeBodyLimit });

export const bodyBytes = ({ body }: FastifyRequest): Buffer => (body as Buffer | undefined) ?? NO_BYTES;

/**
 * Leaves every body as bytes, whatever type it claims, to be parsed once its caller is known.
 * A large one is not even read unless `admitLargeBody` passes.
 */
export function readBodiesAsBytes(
  fastify: FastifyInstance,
  admitLargeBody: (request: FastifyRequest) => undefined | Promise<undefined>,
): void {
  fastify.removeAllContentTypeParsers();
  // Fastify caches the parser of a named type, and seeks the catch-all anew for each request.
  for (const type of ['application/json', '*']) {
    fastify.addContentTypeParser<Buffer>(type, { parseAs: 'buffer' }, (_request, body, done) =>
      done(null, withoutByteOrderMark(body)),
    );
  }
  fastify.addHook('onRoute', (route) => {
    if (!route.config?.largeBodyLimit) return;
    route.bodyLimit = route.config.largeBodyLimit;
    route.onRequest = (request, _reply, done) => {
      const admission = admitLargeBody(request);
      if (admission) admission.then(() => done(), done);
      else done();
    };
  });
}
