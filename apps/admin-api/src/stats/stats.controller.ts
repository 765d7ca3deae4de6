import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { idSchema } from '../http/schemas.js';
import { Operation } from '../openapi/operation.js';
import { statsQuerySchema, statsResponseSchema, type StatsQuery } from './stats.schemas.js';
import { StatsService } from './stats.service.js';

@Controller()
@Access('workspace')
export class StatsController {
  constructor(private readonly stats: StatsService) {}

  @Get('endpoints/:id/stats')
  @Operation('getEndpointStats', "Get an endpoint's backlog, and its outcomes by the hour")
  @ApiResponse({ status: 200, standardSchema: statsResponseSchema })
  get(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Query({ schema: statsQuerySchema }) query: StatsQuery,
  ) {
    return this.stats.get(caller.workspaceId, id, query);
  }
}
