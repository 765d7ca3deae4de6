import { Body, Controller, Get, Put } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Database } from '#database/database.js';
import { readPausedSince, setPaused } from '#database/statements/sending-switch.js';
import { Operation } from '../openapi/operation.js';
import { sendingChangeSchema, sendingSchema, toSending, type SendingChange } from './sending.schemas.js';

@Controller('sending')
export class SendingController {
  constructor(private readonly database: Database) {}

  @Get()
  @Operation('getSending', 'Show whether all sending is paused')
  @ApiResponse({ status: 200, standardSchema: sendingSchema })
  async get() {
    return toSending(await readPausedSince(this.database.general));
  }

  @Put()
  @Operation('setSending', 'Pause or resume all sending')
  @ApiResponse({ status: 200, standardSchema: sendingSchema })
  async put(@Body({ schema: sendingChangeSchema }) { paused }: SendingChange) {
    return toSending(await setPaused(this.database.general, paused));
  }
}
