import { Controller, HttpCode, Post, Req } from '@nestjs/common';
import { ApiBody, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { cleanTraceparent } from '#domain/traceparent.js';
import { LargeBody, bodyBytes } from '../http/body-bytes.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import { toSchemaObject } from '../openapi/schema-object.js';
import { publishRequestSchema, publishedSchema } from './events.schemas.js';
import { EventsService } from './events.service.js';

const MOST_REQUEST_BYTES = 32 * 1024 * 1024;

@Controller('events')
export class EventsController {
  constructor(private readonly events: EventsService) {}

  @Post()
  @Operation('publishEvents', 'Publish an event, or an array of them')
  @HttpCode(202)
  @LargeBody(MOST_REQUEST_BYTES)
  @ApiBody({ schema: toSchemaObject(publishRequestSchema) })
  @ApiResponse({ status: 202, standardSchema: publishedSchema })
  publish(@Req() request: FastifyRequest, @OncePerKey() once: Once) {
    return this.events.publish(bodyBytes(request), cleanTraceparent(request.headers.traceparent), once);
  }
}
