import { Body, Controller, Get, Param, Put, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { definitionNameSchema } from '#domain/names.js';
import type { PolicyDefinition } from '#domain/policy.js';
import { pageSchema } from '../http/paging.js';
import { Operation } from '../openapi/operation.js';
import {
  policyQuerySchema,
  policyResponseSchema,
  putPolicySchema,
  type PolicyQuery,
} from './policies.schemas.js';
import { PoliciesService } from './policies.service.js';

@Controller('policies')
export class PoliciesController {
  constructor(private readonly policies: PoliciesService) {}

  @Put(':name')
  @Operation('putPolicy', 'Create or replace a policy')
  @ApiResponse({ status: 200, standardSchema: policyResponseSchema })
  put(
    @Param('name', { schema: definitionNameSchema }) name: string,
    @Body({ schema: putPolicySchema }) definition: PolicyDefinition,
  ) {
    return this.policies.put(name, definition);
  }

  @Get()
  @Operation('listPolicies', 'List policies')
  @ApiResponse({ status: 200, standardSchema: pageSchema(policyResponseSchema) })
  list(@Query({ schema: policyQuerySchema }) query: PolicyQuery) {
    return this.policies.list(query);
  }

  @Get(':name')
  @Operation('getPolicy', 'Get a policy')
  @ApiResponse({ status: 200, standardSchema: policyResponseSchema })
  get(@Param('name', { schema: definitionNameSchema }) name: string) {
    return this.policies.get(name);
  }
}
