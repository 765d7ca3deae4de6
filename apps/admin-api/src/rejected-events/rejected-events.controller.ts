import { Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { pageSchema } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { Operation } from '../openapi/operation.js';
import {
  rejectedEventQuerySchema,
  rejectedEventResponseSchema,
  type RejectedEventQuery,
} from './rejected-events.schemas.js';
import { RejectedEventsService } from './rejected-events.service.js';

@Controller('rejected-events')
export class RejectedEventsController {
  constructor(private readonly rejectedEvents: RejectedEventsService) {}

  @Get()
  @Operation('listRejectedEvents', 'List rejected records')
  @ApiResponse({ status: 200, standardSchema: pageSchema(rejectedEventResponseSchema) })
  list(@Query({ schema: rejectedEventQuerySchema }) query: RejectedEventQuery) {
    return this.rejectedEvents.list(query);
  }

  @Get(':id')
  @Operation('getRejectedEvent', 'Get a rejected record with its body')
  @ApiResponse({ status: 200, standardSchema: rejectedEventResponseSchema })
  get(@Param('id', { schema: idSchema }) id: string) {
    return this.rejectedEvents.get(id);
  }

  @Post(':id/replay')
  @Operation('replayRejectedEvent', 'Publish a rejected record again')
  @HttpCode(202)
  @ApiResponse({ status: 202, standardSchema: rejectedEventResponseSchema })
  replay(@Param('id', { schema: idSchema }) id: string) {
    return this.rejectedEvents.replay(id);
  }
}
