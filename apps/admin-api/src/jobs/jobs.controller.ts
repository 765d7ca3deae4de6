import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { idPageQuerySchema, pageSchema, type IdPageQuery } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import {
  enableSchema,
  enabledSchema,
  jobResponseSchema,
  spanSchema,
  type Enabling,
  type Span,
} from './jobs.schemas.js';
import { JobsService } from './jobs.service.js';

@Controller()
@Access('workspace')
export class JobsController {
  constructor(private readonly jobs: JobsService) {}

  @Post('endpoints/:id/enable')
  @Operation('enableEndpoint', 'Enable an endpoint, and catch up on request')
  @HttpCode(200)
  @ApiResponse({ status: 200, standardSchema: enabledSchema })
  enable(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: enableSchema }) enabling: Enabling,
    @OncePerKey() once: Once,
  ) {
    return this.jobs.enable(caller.workspaceId, id, enabling, once);
  }

  @Post('endpoints/:id/recover')
  @Operation('recoverDeliveries', 'Resend what failed or was cancelled')
  @HttpCode(202)
  @ApiResponse({ status: 202, standardSchema: jobResponseSchema })
  recover(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: spanSchema }) span: Span,
    @OncePerKey() once: Once,
  ) {
    return this.jobs.start(caller.workspaceId, id, 'recover', span, once);
  }

  @Post('endpoints/:id/replay')
  @Operation('replayEvents', 'Send stored events that the endpoint never got')
  @HttpCode(202)
  @ApiResponse({ status: 202, standardSchema: jobResponseSchema })
  replay(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: spanSchema }) span: Span,
    @OncePerKey() once: Once,
  ) {
    return this.jobs.start(caller.workspaceId, id, 'replay', span, once);
  }

  @Get('endpoints/:id/jobs')
  @Operation('listJobs', "List an endpoint's jobs")
  @ApiResponse({ status: 200, standardSchema: pageSchema(jobResponseSchema) })
  list(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Query({ schema: idPageQuerySchema }) query: IdPageQuery,
  ) {
    return this.jobs.list(caller.workspaceId, id, query);
  }

  @Get('jobs/:id')
  @Operation('getJob', "Get a job's progress and counts")
  @ApiResponse({ status: 200, standardSchema: jobResponseSchema })
  get(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.jobs.get(caller.workspaceId, id);
  }

  @Post('jobs/:id/cancel')
  @Operation('cancelJob', 'Cancel a job')
  @HttpCode(200)
  @ApiResponse({ status: 200, standardSchema: jobResponseSchema })
  cancel(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.jobs.cancel(caller.workspaceId, id);
  }
}
