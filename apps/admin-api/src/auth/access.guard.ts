import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { Problem } from '../problems/problem.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import { Access } from './access.js';
import { Authenticator } from './authenticator.js';
import type { Caller } from './caller.js';

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
    private readonly workspaces: WorkspacesService,
  ) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const access = this.reflector.getAllAndOverride(Access, [context.getHandler(), context.getClass()]);
    if (access !== 'workspace' && access !== 'any-key') {
      this.authenticator.requireOperator(request);
      return true;
    }

    const caller = this.authenticator.identify(request);
    const scope = request.method === 'GET' || request.method === 'HEAD' ? 'webhooks:read' : 'webhooks:manage';
    if (!caller.scopes.includes(scope) && !caller.scopes.includes('webhooks:manage')) {
      throw new Problem('API_KEY_SCOPE_REQUIRED', `This route needs a key with the scope ${scope}`);
    }
    return access === 'any-key' || this.requireWorkspace(caller);
  }

  private async requireWorkspace({ workspaceId }: Caller): Promise<true> {
    if (!workspaceId)
      throw Problem.inField('Hookrail-Workspace', 'is required: this header names the workspace to act in');
    await this.workspaces.get(workspaceId);
    return true;
  }
}
