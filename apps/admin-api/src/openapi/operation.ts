import { ApiOperation } from '@nestjs/swagger';

/** Names a route in the OpenAPI document. Generated clients call it by `operationId`, so that never changes. */
export const Operation = (operationId: string, summary: string): MethodDecorator =>
  ApiOperation({ operationId, summary });
