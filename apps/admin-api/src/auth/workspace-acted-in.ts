import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { workspaceIdSchema } from '#domain/names.js';
import { API_BASE } from '../http/adapter.js';
import type { AccessLevel } from './access.js';

const paramsSchema = z.object({ id: workspaceIdSchema });

/** The workspace of an admitted request: its caller's, or the one in an operator route's path. */
export function workspaceActedIn(request: FastifyRequest, access: AccessLevel): string | undefined {
  if (access === 'workspace') return request.caller!.workspaceId;
  if (!request.routeOptions.url?.startsWith(`${API_BASE}/workspaces/:id`)) return undefined;
  return paramsSchema.safeParse(request.params).data?.id;
}
