import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { workspaceIdSchema } from '#domain/names.js';
import { idPageQuerySchema, pageSchema, type IdPageQuery } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import {
  apiKeyResponseSchema,
  createdApiKeySchema,
  newApiKeySchema,
  type NewApiKey,
} from './api-keys.schemas.js';
import { ApiKeysService } from './api-keys.service.js';

@Controller('workspaces/:id/api-keys')
export class ApiKeysController {
  constructor(private readonly keys: ApiKeysService) {}

  @Post()
  @Operation('createApiKey', 'Create a workspace key')
  @ApiResponse({ status: 201, standardSchema: createdApiKeySchema })
  create(
    @Param('id', { schema: workspaceIdSchema }) workspaceId: string,
    @Body({ schema: newApiKeySchema }) fields: NewApiKey,
    @OncePerKey() once: Once,
  ) {
    return this.keys.create(workspaceId, fields, once);
  }

  @Get()
  @Operation('listApiKeys', "List a workspace's keys")
  @ApiResponse({ status: 200, standardSchema: pageSchema(apiKeyResponseSchema) })
  list(
    @Param('id', { schema: workspaceIdSchema }) workspaceId: string,
    @Query({ schema: idPageQuerySchema }) query: IdPageQuery,
  ) {
    return this.keys.list(workspaceId, query);
  }

  @Delete(':keyId')
  @Operation('revokeApiKey', 'Revoke a workspace key')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  revoke(
    @Param('id', { schema: workspaceIdSchema }) workspaceId: string,
    @Param('keyId', { schema: idSchema }) keyId: string,
  ) {
    return this.keys.revoke(workspaceId, keyId);
  }
}
