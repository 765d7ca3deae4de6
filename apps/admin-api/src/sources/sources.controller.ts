import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { definitionNameSchema } from '#domain/names.js';
import { pageSchema } from '../http/paging.js';
import { Operation } from '../openapi/operation.js';
import {
  dryRunQuerySchema,
  dryRunResponseSchema,
  dryRunSchema,
  putSourceSchema,
  sourceQuerySchema,
  sourceResponseSchema,
  type SourceDefinition,
  type SourceQuery,
} from './sources.schemas.js';
import { SourcesService } from './sources.service.js';

@Controller('sources')
export class SourcesController {
  constructor(private readonly sources: SourcesService) {}

  @Put(':name')
  @Operation('putSource', 'Read an existing topic as events')
  @ApiResponse({ status: 200, standardSchema: sourceResponseSchema })
  put(
    @Param('name', { schema: definitionNameSchema }) name: string,
    @Body({ schema: putSourceSchema }) definition: SourceDefinition,
  ) {
    return this.sources.put(name, definition);
  }

  @Get()
  @Operation('listSources', 'List sources')
  @ApiResponse({ status: 200, standardSchema: pageSchema(sourceResponseSchema) })
  list(@Query({ schema: sourceQuerySchema }) query: SourceQuery) {
    return this.sources.list(query);
  }

  @Get(':name')
  @Operation('getSource', 'Get a source')
  @ApiResponse({ status: 200, standardSchema: sourceResponseSchema })
  get(@Param('name', { schema: definitionNameSchema }) name: string) {
    return this.sources.get(name);
  }

  @Delete(':name')
  @Operation('deleteSource', 'Stop reading a topic')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  delete(@Param('name', { schema: definitionNameSchema }) name: string) {
    return this.sources.delete(name);
  }

  @Post(':name/dry-run')
  @Operation('dryRunSource', "Show how a topic's latest records would be read")
  @HttpCode(200)
  @ApiResponse({ status: 200, standardSchema: dryRunResponseSchema })
  dryRun(
    @Param('name', { schema: definitionNameSchema }) name: string,
    @Query({ schema: dryRunQuerySchema }) { limit }: { limit: number },
    @Body({ schema: dryRunSchema }) definition: Partial<SourceDefinition>,
  ) {
    return this.sources.dryRun(name, definition, limit);
  }
}
