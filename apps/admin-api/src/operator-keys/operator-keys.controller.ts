import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { idPageQuerySchema, pageSchema, type IdPageQuery } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import {
  createdOperatorKeySchema,
  newOperatorKeySchema,
  operatorKeyResponseSchema,
  type NewOperatorKey,
} from './operator-keys.schemas.js';
import { OperatorKeysService } from './operator-keys.service.js';

@Controller('operator-keys')
export class OperatorKeysController {
  constructor(private readonly keys: OperatorKeysService) {}

  @Post()
  @Operation('createOperatorKey', 'Create a named operator key')
  @ApiResponse({ status: 201, standardSchema: createdOperatorKeySchema })
  create(@Body({ schema: newOperatorKeySchema }) fields: NewOperatorKey, @OncePerKey() once: Once) {
    return this.keys.create(fields, once);
  }

  @Get()
  @Operation('listOperatorKeys', 'List the named operator keys')
  @ApiResponse({ status: 200, standardSchema: pageSchema(operatorKeyResponseSchema) })
  list(@Query({ schema: idPageQuerySchema }) query: IdPageQuery) {
    return this.keys.list(query);
  }

  @Delete(':id')
  @Operation('revokeOperatorKey', 'Revoke a named operator key')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  revoke(@Param('id', { schema: idSchema }) id: string) {
    return this.keys.revoke(id);
  }
}
