import { Controller, Get, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { pageSchema } from '../http/paging.js';
import { Operation } from '../openapi/operation.js';
import { AuditLog } from './audit-log.js';
import { auditEntrySchema, auditQuerySchema, type AuditQuery } from './audit.schemas.js';

@Controller('audit-log')
export class AuditController {
  constructor(private readonly log: AuditLog) {}

  @Get()
  @Operation('listAuditEntries', 'List who changed or resent what')
  @ApiResponse({ status: 200, standardSchema: pageSchema(auditEntrySchema) })
  list(@Query({ schema: auditQuerySchema }) query: AuditQuery) {
    return this.log.list(query);
  }
}
