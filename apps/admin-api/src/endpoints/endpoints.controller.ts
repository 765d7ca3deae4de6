import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { idPageQuerySchema, pageSchema, type IdPageQuery } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import {
  createdEndpointSchema,
  endpointChangesSchema,
  endpointResponseSchema,
  newEndpointSchema,
  rotationSchema,
  type EndpointChanges,
  type NewEndpoint,
  type Rotation,
} from './endpoints.schemas.js';
import { EndpointChangesService } from './endpoint-changes.service.js';
import { EndpointsService } from './endpoints.service.js';

@Controller('endpoints')
@Access('workspace')
export class EndpointsController {
  constructor(
    private readonly endpoints: EndpointsService,
    private readonly changes: EndpointChangesService,
  ) {}

  @Post()
  @Operation('createEndpoint', 'Create an endpoint')
  @ApiResponse({ status: 201, standardSchema: createdEndpointSchema })
  create(
    @CurrentCaller() caller: WorkspaceCaller,
    @Body({ schema: newEndpointSchema }) fields: NewEndpoint,
    @OncePerKey() once: Once,
  ) {
    return this.endpoints.create(caller, fields, once);
  }

  @Get()
  @Operation('listEndpoints', 'List endpoints')
  @ApiResponse({ status: 200, standardSchema: pageSchema(endpointResponseSchema) })
  list(@CurrentCaller() caller: WorkspaceCaller, @Query({ schema: idPageQuerySchema }) query: IdPageQuery) {
    return this.endpoints.list(caller.workspaceId, query);
  }

  @Get(':id')
  @Operation('getEndpoint', 'Get an endpoint')
  @ApiResponse({ status: 200, standardSchema: endpointResponseSchema })
  get(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.endpoints.get(caller.workspaceId, id);
  }

  @Patch(':id')
  @Operation('updateEndpoint', 'Change, pause or resume an endpoint')
  @ApiResponse({ status: 200, standardSchema: endpointResponseSchema })
  patch(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: endpointChangesSchema }) changes: EndpointChanges,
  ) {
    return this.changes.patch(caller, id, changes);
  }

  @Delete(':id')
  @Operation('deleteEndpoint', 'Delete an endpoint')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  delete(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.changes.delete(caller.workspaceId, id);
  }

  @Post(':id/regenerate-secret')
  @Operation('regenerateSecret', "Replace an endpoint's signing secret")
  @HttpCode(200)
  @ApiResponse({ status: 200, standardSchema: createdEndpointSchema })
  regenerateSecret(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: rotationSchema }) rotation: Rotation,
    @OncePerKey() once: Once,
  ) {
    return this.changes.regenerateSecret(caller.workspaceId, id, rotation, once);
  }
}
