import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Scope } from '#database/entities/api-key.entity.js';
import type { ActorType } from '#database/entities/audit-entry.entity.js';
import type { OperatorScope } from '#database/entities/operator-key.entity.js';

export const WORKSPACE_HEADER = 'Hookrail-Workspace';

/** Whose key a request carries. */
export interface Caller {
  /** The key's id, or `root`. */
  id: string;
  type: ActorType;
  isOperator: boolean;
  /** Only an operator key has these two. */
  name?: string;
  operatorScope?: OperatorScope;
  /** What it may do in a workspace. */
  scopes: readonly Scope[];
  /** The workspace that it acts in, if any. */
  workspaceId: string | undefined;
  /** Only a portal session expires. */
  expiresAt?: Date;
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
