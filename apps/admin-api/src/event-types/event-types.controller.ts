import { Body, Controller, Delete, Get, HttpCode, Param, Put, Query, Req } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { MAX_EVENT_BYTES } from '#domain/event.js';
import { eventTypeSchema } from '#domain/names.js';
import { Access } from '../auth/access.js';
import { LargeBody, bodyBytes } from '../http/body-bytes.js';
import { AnswersJsonText } from '../http/json-text.js';
import { pageSchema } from '../http/paging.js';
import { Operation } from '../openapi/operation.js';
import { eventTypeJson, eventTypePageJson } from './event-types.response.js';
import {
  eventTypeQuerySchema,
  eventTypeResponseSchema,
  putEventTypeSchema,
  type EventTypeQuery,
  type PutEventType,
} from './event-types.schemas.js';
import { EventTypesService } from './event-types.service.js';

@Controller('event-types')
export class EventTypesController {
  constructor(private readonly eventTypes: EventTypesService) {}

  @Put(':name')
  @Operation('putEventType', 'Create or replace an event type')
  @LargeBody(MAX_EVENT_BYTES)
  @AnswersJsonText()
  @ApiResponse({ status: 200, standardSchema: eventTypeResponseSchema })
  async put(
    @Param('name', { schema: eventTypeSchema }) name: string,
    @Body({ schema: putEventTypeSchema }) body: PutEventType,
    @Req() request: FastifyRequest,
  ) {
    return eventTypeJson(await this.eventTypes.put(name, body, bodyBytes(request)));
  }

  @Get()
  @Operation('listEventTypes', 'List the catalog')
  @Access('any-key')
  @AnswersJsonText()
  @ApiResponse({ status: 200, standardSchema: pageSchema(eventTypeResponseSchema) })
  async list(@Query({ schema: eventTypeQuerySchema }) query: EventTypeQuery) {
    return eventTypePageJson(await this.eventTypes.list(query));
  }

  @Get(':name')
  @Operation('getEventType', 'Get an event type')
  @Access('any-key')
  @AnswersJsonText()
  @ApiResponse({ status: 200, standardSchema: eventTypeResponseSchema })
  async get(@Param('name', { schema: eventTypeSchema }) name: string) {
    return eventTypeJson(await this.eventTypes.get(name));
  }

  @Delete(':name')
  @Operation('deleteEventType', 'Delete an event type')
  @HttpCode(204)
  @ApiResponse({ status: 204 })
  delete(@Param('name', { schema: eventTypeSchema }) name: string) {
    return this.eventTypes.delete(name);
  }
}
