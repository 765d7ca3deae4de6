import { Controller, Delete, Get, HttpCode, Param, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { AnswersJsonText } from '../http/json-text.js';
import { pageSchema } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { Operation } from '../openapi/operation.js';
import { EventErasingService } from './event-erasing.service.js';
import {
  eventDetailSchema,
  eventQuerySchema,
  eventResponseSchema,
  type EventQuery,
} from './event-log.schemas.js';
import { EventLogService } from './event-log.service.js';

@Controller('events')
@Access('workspace')
export class EventLogController {
  constructor(
    private readonly events: EventLogService,
    private readonly erasing: EventErasingService,
  ) {}

  @Get()
  @Operation('listEvents', 'List the events published for a workspace')
  @ApiResponse({ status: 200, standardSchema: pageSchema(eventResponseSchema) })
  list(@CurrentCaller() caller: WorkspaceCaller, @Query({ schema: eventQuerySchema }) query: EventQuery) {
    return this.events.list(caller.workspaceId, query);
  }

  @Get(':id')
  @Operation('getEvent', 'Get an event, and what each endpoint got of it')
  @AnswersJsonText()
  @ApiResponse({ status: 200, standardSchema: eventDetailSchema })
  get(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.events.get(caller.workspaceId, id);
  }

  @Delete(':id/body')
  @Operation('eraseEventBody', "Erase an event's data and responses, and cancel its unfinished deliveries")
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  erase(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.erasing.erase(caller, id);
  }
}
