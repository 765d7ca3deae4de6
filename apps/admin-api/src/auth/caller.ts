import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

export type Scope = 'webhooks:read' | 'webhooks:manage';

/** Whose key a request carries. */
export interface Caller {
  isOperator: boolean;
  scopes: readonly Scope[];
  /** The workspace that it acts in, if any. */
  workspaceId: string | undefined;
}

/** The caller of a route marked `@Access('workspace')`, whose workspace exists. */
export interface WorkspaceCaller extends Caller {
  workspaceId: string;
}

declare module 'fastify' {
  interface FastifyRequest {
    caller?: Caller;
  }
}

export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);
