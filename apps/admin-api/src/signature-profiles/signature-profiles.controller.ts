import { Body, Controller, Delete, Get, HttpCode, Param, Put, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { definitionNameSchema } from '#domain/names.js';
import type { SignatureProfile } from '#domain/signature-profile.js';
import { pageSchema } from '../http/paging.js';
import { Operation } from '../openapi/operation.js';
import {
  profileQuerySchema,
  profileResponseSchema,
  putProfileSchema,
  type ProfileQuery,
} from './signature-profiles.schemas.js';
import { SignatureProfilesService } from './signature-profiles.service.js';

@Controller('signature-profiles')
export class SignatureProfilesController {
  constructor(private readonly profiles: SignatureProfilesService) {}

  @Put(':name')
  @Operation('putSignatureProfile', 'Create or replace a signature profile')
  @ApiResponse({ status: 200, standardSchema: profileResponseSchema })
  put(
    @Param('name', { schema: definitionNameSchema }) name: string,
    @Body({ schema: putProfileSchema }) definition: SignatureProfile,
  ) {
    return this.profiles.put(name, definition);
  }

  @Get()
  @Operation('listSignatureProfiles', 'List signature profiles')
  @ApiResponse({ status: 200, standardSchema: pageSchema(profileResponseSchema) })
  list(@Query({ schema: profileQuerySchema }) query: ProfileQuery) {
    return this.profiles.list(query);
  }

  @Get(':name')
  @Operation('getSignatureProfile', 'Get a signature profile')
  @ApiResponse({ status: 200, standardSchema: profileResponseSchema })
  get(@Param('name', { schema: definitionNameSchema }) name: string) {
    return this.profiles.get(name);
  }

  @Delete(':name')
  @Operation('deleteSignatureProfile', 'Delete a signature profile that no endpoint uses')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  delete(@Param('name', { schema: definitionNameSchema }) name: string) {
    return this.profiles.delete(name);
  }
}
