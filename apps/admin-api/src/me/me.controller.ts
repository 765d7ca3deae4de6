import { Controller, Get } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type Caller } from '../auth/caller.js';
import { Operation } from '../openapi/operation.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import { meSchema, type Me } from './me.schemas.js';

@Controller('me')
@Access('any-key')
export class MeController {
  constructor(private readonly workspaces: WorkspacesService) {}

  @Get()
  @Operation('getMe', 'Show what the calling key may do, and where')
  @ApiResponse({ status: 200, standardSchema: meSchema })
  async get(@CurrentCaller() { isOperator, scopes, expiresAt, workspaceId }: Caller): Promise<Me> {
    return {
      isOperator,
      scopes: [...scopes],
      expiresAt: expiresAt?.toISOString() ?? null,
      workspace: workspaceId ? await this.describe(workspaceId) : null,
    };
  }

  /** Its members and policy are the operator's business. */
  private async describe(id: string): Promise<Me['workspace']> {
    const { name, locale, status, endpointLimit } = await this.workspaces.get(id);
    return { id, name, locale, status, endpointLimit };
  }
}
