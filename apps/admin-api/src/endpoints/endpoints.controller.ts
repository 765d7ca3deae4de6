import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { pageSchema } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import {
  createdEndpointSchema,
  endpointQuerySchema,
  endpointResponseSchema,
  newEndpointSchema,
  type EndpointQuery,
  type NewEndpoint,
} from './endpoints.schemas.js';
import { EndpointsService } from './endpoints.service.js';

@Controller('endpoints')
@Access('workspace')
export class EndpointsController {
  constructor(private readonly endpoints: EndpointsService) {}

  @Post()
  @ApiResponse({ status: 201, standardSchema: createdEndpointSchema })
  create(@CurrentCaller() caller: WorkspaceCaller, @Body({ schema: newEndpointSchema }) fields: NewEndpoint) {
    return this.endpoints.create(caller, fields);
  }

  @Get()
  @ApiResponse({ status: 200, standardSchema: pageSchema(endpointResponseSchema) })
  list(
    @CurrentCaller() caller: WorkspaceCaller,
    @Query({ schema: endpointQuerySchema }) query: EndpointQuery,
  ) {
    return this.endpoints.list(caller.workspaceId, query);
  }

  @Get(':id')
  @ApiResponse({ status: 200, standardSchema: endpointResponseSchema })
  get(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.endpoints.get(caller.workspaceId, id);
  }
}
