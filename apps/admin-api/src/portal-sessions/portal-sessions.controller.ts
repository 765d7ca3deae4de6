import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { workspaceIdSchema } from '#domain/names.js';
import { CurrentCaller, type Caller } from '../auth/caller.js';
import { idPageQuerySchema, pageSchema, type IdPageQuery } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import {
  createdPortalSessionSchema,
  newPortalSessionSchema,
  portalSessionResponseSchema,
  type NewPortalSession,
} from './portal-sessions.schemas.js';
import { PortalSessionsService } from './portal-sessions.service.js';

@Controller('workspaces/:id/portal-sessions')
export class PortalSessionsController {
  constructor(private readonly sessions: PortalSessionsService) {}

  @Post()
  @Operation('createPortalSession', "Create a short-lived link to a workspace's portal")
  @ApiResponse({ status: 201, standardSchema: createdPortalSessionSchema })
  create(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: workspaceIdSchema }) workspaceId: string,
    @Body({ schema: newPortalSessionSchema }) fields: NewPortalSession,
    @OncePerKey() once: Once,
  ) {
    return this.sessions.create(caller, workspaceId, fields, once);
  }

  @Get()
  @Operation('listPortalSessions', "List a workspace's live portal sessions")
  @ApiResponse({ status: 200, standardSchema: pageSchema(portalSessionResponseSchema) })
  list(
    @Param('id', { schema: workspaceIdSchema }) workspaceId: string,
    @Query({ schema: idPageQuerySchema }) query: IdPageQuery,
  ) {
    return this.sessions.list(workspaceId, query);
  }

  @Delete(':sessionId')
  @Operation('endPortalSession', 'End a portal session')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  end(
    @Param('id', { schema: workspaceIdSchema }) workspaceId: string,
    @Param('sessionId', { schema: idSchema }) sessionId: string,
  ) {
    return this.sessions.end(workspaceId, sessionId);
  }
}
