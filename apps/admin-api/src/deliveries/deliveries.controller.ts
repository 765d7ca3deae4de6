import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Access } from '../auth/access.js';
import { CurrentCaller, type WorkspaceCaller } from '../auth/caller.js';
import { pageSchema } from '../http/paging.js';
import { idSchema } from '../http/schemas.js';
import {
  deliveryDetailSchema,
  deliveryQuerySchema,
  deliveryResponseSchema,
  type DeliveryQuery,
} from './deliveries.schemas.js';
import { DeliveriesService } from './deliveries.service.js';

@Controller()
@Access('workspace')
export class DeliveriesController {
  constructor(private readonly deliveries: DeliveriesService) {}

  @Get('deliveries')
  @ApiResponse({ status: 200, standardSchema: pageSchema(deliveryResponseSchema) })
  list(
    @CurrentCaller() caller: WorkspaceCaller,
    @Query({ schema: deliveryQuerySchema }) query: DeliveryQuery,
  ) {
    return this.deliveries.list(caller.workspaceId, query);
  }

  @Get('endpoints/:id/deliveries')
  @ApiResponse({ status: 200, standardSchema: pageSchema(deliveryResponseSchema) })
  listOfEndpoint(
    @CurrentCaller() caller: WorkspaceCaller,
    @Param('id', { schema: idSchema }) endpointId: string,
    @Query({ schema: deliveryQuerySchema }) query: DeliveryQuery,
  ) {
    return this.deliveries.listOfEndpoint(caller.workspaceId, endpointId, query);
  }

  @Get('deliveries/:id')
  @ApiResponse({ status: 200, standardSchema: deliveryDetailSchema })
  get(@CurrentCaller() caller: WorkspaceCaller, @Param('id', { schema: idSchema }) id: string) {
    return this.deliveries.get(caller.workspaceId, id);
  }
}
