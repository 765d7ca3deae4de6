import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { pageSchema } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import { OncePerKey, type Once } from '../idempotency/once.js';
import { Operation } from '../openapi/operation.js';
import {
  deliveryDetailSchema,
  deliveryQuerySchema,
  deliveryResponseSchema,
  resentDeliverySchema,
  testSchema,
  type DeliveryQuery,
  type TestRequest,
} from './deliveries.schemas.js';
import { DeliveriesService } from './deliveries.service.js';
import { ManualDeliveriesService } from './manual-deliveries.service.js';

@Controller()
@Access('workspace')
export class DeliveriesController {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly manual: ManualDeliveriesService,
  ) {}

  @Get('deliveries')
  @Operation('listDeliveries', 'List deliveries')
  @ApiResponse({ status: 200, standardSchema: pageSchema(deliveryResponseSchema) })
  list(
    @CurrentCaller() caller: WorkspaceCaller,
    @Query({ schema: deliveryQuerySchema }) query: DeliveryQuery,
  ) {
    return this.deliveries.list(caller.workspaceId, query);
  }

  @Get('endpoints/:id/deliveries')
  @Operation('listEndpointDeliveries', "List an endpoint's deliveries")
  @ApiResponse({ status: 200, standardSchema: pageSchema(deliveryResponseSchema) })
  listOfEndpoint(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) endpointId: string,
    @Query({ schema: deliveryQuerySchema }) query: DeliveryQuery,
  ) {
    return this.deliveries.listOfEndpoint(caller.workspaceId, endpointId, query);
  }

  @Get('deliveries/:id')
  @Operation('getDelivery', 'Get a delivery with its body and attempts')
  @ApiResponse({ status: 200, standardSchema: deliveryDetailSchema })
  get(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.deliveries.get(caller.workspaceId, id);
  }

  @Post('deliveries/:id/resend')
  @Operation('resendDelivery', 'Resend a finished delivery')
  @HttpCode(202)
  @ApiResponse({ status: 202, standardSchema: resentDeliverySchema })
  resend(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @OncePerKey() once: Once,
  ) {
    return this.manual.resend(caller.workspaceId, id, once);
  }

  @Post('endpoints/:id/test')
  @Operation('testEndpoint', 'Send a test delivery')
  @HttpCode(202)
  @ApiResponse({ status: 202, standardSchema: deliveryDetailSchema })
  sendTest(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: testSchema }) test: TestRequest,
    @OncePerKey() once: Once,
  ) {
    return this.manual.sendTest(caller.workspaceId, id, test, once);
  }
}
