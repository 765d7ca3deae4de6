import { Controller, Get, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Operation } from '../openapi/operation.js';
import {
  overviewQuerySchema,
  overviewResponseSchema,
  worstEndpointsQuerySchema,
  worstEndpointsResponseSchema,
  type OverviewQuery,
  type WorstEndpointsQuery,
} from './overview.schemas.js';
import { OverviewService } from './overview.service.js';

@Controller('overview')
export class OverviewController {
  constructor(private readonly overview: OverviewService) {}

  @Get()
  @Operation('getOverview', "Get the whole system's traffic, backlog and consumer lag")
  @ApiResponse({ status: 200, standardSchema: overviewResponseSchema })
  get(@Query({ schema: overviewQuerySchema }) query: OverviewQuery) {
    return this.overview.get(query);
  }

  @Get('worst-endpoints')
  @Operation('listWorstEndpoints', 'List the endpoints with the most failed attempts, across workspaces')
  @ApiResponse({ status: 200, standardSchema: worstEndpointsResponseSchema })
  worstEndpoints(@Query({ schema: worstEndpointsQuerySchema }) query: WorstEndpointsQuery) {
    return this.overview.worstEndpoints(query);
  }
}
