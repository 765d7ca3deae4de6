import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Put, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { workspaceIdSchema } from '#domain/names.js';
import { pageSchema } from '../http/paging.js';
import { Operation } from '../openapi/operation.js';
import {
  patchWorkspaceSchema,
  putWorkspaceSchema,
  workspaceQuerySchema,
  workspaceResponseSchema,
  type WorkspaceFields,
  type WorkspaceQuery,
} from './workspaces.schemas.js';
import { WorkspacesService } from './workspaces.service.js';

@Controller('workspaces')
export class WorkspacesController {
  constructor(private readonly workspaces: WorkspacesService) {}

  @Put(':id')
  @Operation('putWorkspace', 'Create or replace a workspace')
  @ApiResponse({ status: 200, standardSchema: workspaceResponseSchema })
  put(
    @Param('id', { schema: workspaceIdSchema }) id: string,
    @Body({ schema: putWorkspaceSchema }) fields: WorkspaceFields,
  ) {
    return this.workspaces.put(id, fields);
  }

  @Patch(':id')
  @Operation('updateWorkspace', 'Change a workspace')
  @ApiResponse({ status: 200, standardSchema: workspaceResponseSchema })
  patch(
    @Param('id', { schema: workspaceIdSchema }) id: string,
    @Body({ schema: patchWorkspaceSchema }) changes: Partial<WorkspaceFields>,
  ) {
    return this.workspaces.patch(id, changes);
  }

  @Get()
  @Operation('listWorkspaces', 'List workspaces')
  @ApiResponse({ status: 200, standardSchema: pageSchema(workspaceResponseSchema) })
  list(@Query({ schema: workspaceQuerySchema }) query: WorkspaceQuery) {
    return this.workspaces.list(query);
  }

  @Get(':id')
  @Operation('getWorkspace', 'Get a workspace')
  @ApiResponse({ status: 200, standardSchema: workspaceResponseSchema })
  get(@Param('id', { schema: workspaceIdSchema }) id: string) {
    return this.workspaces.get(id);
  }

  @Delete(':id')
  @Operation('deleteWorkspace', 'Delete a workspace and erase its data')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  delete(@Param('id', { schema: workspaceIdSchema }) id: string) {
    return this.workspaces.delete(id);
  }
}
