import { applyDecorators } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiOperation } from '@nestjs/swagger';

const OperationId = Reflector.createDecorator<string>();

/** Names a route in the OpenAPI document and the audit log. Clients call it by `operationId`, so that never changes. */
export const Operation = (operationId: string, summary: string): MethodDecorator =>
  applyDecorators(ApiOperation({ operationId, summary }), OperationId(operationId));

export const operationIdOf = (handler: object): string => Reflect.getMetadata(OperationId.KEY, handler);
