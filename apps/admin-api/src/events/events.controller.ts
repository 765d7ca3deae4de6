import { Controller, HttpCode, Post, Req } from '@nestjs/common';
import { ApiBody, ApiResponse, type SchemaObject } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { LargeBody, bodyBytes } from '../http/body-bytes.js';
import { publishRequestSchema, publishedSchema } from './events.schemas.js';
import { EventsService } from './events.service.js';

const MOST_REQUEST_BYTES = 32 * 1024 * 1024;

@Controller('events')
export class EventsController {
  constructor(private readonly events: EventsService) {}

  @Post()
  @HttpCode(202)
  @LargeBody(MOST_REQUEST_BYTES)
  @ApiBody({
    schema: z.toJSONSchema(publishRequestSchema, { io: 'input', target: 'openapi-3.0' }) as SchemaObject,
  })
  @ApiResponse({ status: 202, standardSchema: publishedSchema })
  publish(@Req() request: FastifyRequest) {
    return this.events.publish(bodyBytes(request));
  }
}
