import type { ExecutionContext } from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { AuditEntryEntity } from '#database/entities/audit-entry.entity.js';
import { accessOf } from '../auth/access.js';
import { workspaceActedIn } from '../auth/workspace-acted-in.js';
import { bodyBytes } from '../http/body-bytes.js';
import { parseJsonBody } from '../http/json-body.js';
import { idSchema } from '../http/schemas.js';
import { operationIdOf } from '../openapi/operation.js';

export type Change = Pick<AuditEntryEntity, 'operation' | 'workspaceId' | 'targets' | 'fields'>;

const targetSchema = idSchema.max(255);

/** What a request is about to do, in names and ids alone. It has not been validated yet. */
export function describeChange(request: FastifyRequest, context: ExecutionContext): Change {
  const [handler, controller] = [context.getHandler(), context.getClass()];
  const declared = bodyFieldsOf(handler, controller);
  return {
    operation: operationIdOf(handler),
    workspaceId: workspaceActedIn(request, accessOf(handler, controller)) ?? null,
    targets: Object.values(request.params as object).flatMap((id) => targetSchema.safeParse(id).data ?? []),
    // Any other name is the caller's own text, which could be anything.
    fields: namesIn(bodyBytes(request)).filter((name) => declared.includes(name)),
  };
}

function namesIn(body: Buffer): string[] {
  try {
    return Object.keys(parseJsonBody(body) as object);
  } catch {
    // The route will refuse it, and say why.
    return [];
  }
}

/** From the schema on the route's `@Body`. */
function bodyFieldsOf(handler: { name: string }, controller: object): string[] {
  const parameters: Record<string, { schema?: unknown }> =
    Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, handler.name) ?? {};
  return Object.entries(parameters)
    .filter(([key]) => key.startsWith(`${RouteParamtypes.BODY}:`))
    .flatMap(([, { schema }]) => fieldsOf(schema));
}

function fieldsOf(schema: unknown): string[] {
  if (schema instanceof z.ZodObject) return Object.keys(schema.shape);
  if (schema instanceof z.ZodPipe) return [schema.in, schema.out].flatMap(fieldsOf);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(fieldsOf);
  return [];
}
