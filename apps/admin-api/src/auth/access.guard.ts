import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Problem } from '../problems/problem.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import { accessOf, scopeFor, type AccessLevel } from './access.js';
import { Authenticator } from './authenticator.js';
import { WORKSPACE_HEADER } from './caller.js';

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly workspaces: WorkspacesService,
  ) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const access = accessOf(context.getHandler(), context.getClass());
    if (access !== 'operator') return this.admit(request, access);
    return this.authenticator.requireOperator(request)?.then(() => true as const) ?? true;
  }

  private async admit(request: FastifyRequest, access: AccessLevel): Promise<true> {
    const { scopes, workspaceId } = await this.authenticator.identify(request);
    const scope = scopeFor(request.method);
    if (!scopes.includes(scope) && !scopes.includes('webhooks:manage')) {
      throw new Problem('API_KEY_SCOPE_REQUIRED', `This route needs a key with the scope ${scope}`);
    }
    if (access === 'any-key') return true;

    if (!workspaceId)
      throw Problem.inField(WORKSPACE_HEADER, 'is required: this header names the workspace to act in');
    await this.workspaces.get(workspaceId);
    return true;
  }
}
