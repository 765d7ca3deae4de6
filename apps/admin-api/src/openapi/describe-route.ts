import { STATUS_CODES } from 'node:http';
import type { OperationObject, ParameterObject, RequestBodyObject, SchemaObject } from '@nestjs/swagger';
import { scopeFor } from '../auth/access.js';
import { WORKSPACE_HEADER } from '../auth/caller.js';
import { workspaceIdSchema } from '#domain/names.js';
import { operatorScopeFor } from '../auth/operator-scopes.js';
import { API_BASE } from '../http/adapter.js';
import { IDEMPOTENCY_HEADER, REPLAYED_HEADER, idempotencyKeySchema } from '../idempotency/idempotency-key.js';
import type { Route } from '../routes.js';
import { toSchemaObject } from './schema-object.js';
import { problemResponseName, problemStatuses } from './problem-responses.js';

const workspaceHeader: ParameterObject = {
  in: 'header',
  name: WORKSPACE_HEADER,
  description: 'The workspace to act in. The operator key needs it; a workspace key implies its own.',
  schema: toSchemaObject(workspaceIdSchema),
};

const idempotencyHeader: ParameterObject = {
  in: 'header',
  name: IDEMPOTENCY_HEADER,
  description: `For 24 hours, the same request with this key gets the first success again, marked ${REPLAYED_HEADER}.`,
  schema: toSchemaObject(idempotencyKeySchema),
};

/** Adds what guards and filters do, which a controller does not declare. */
export function describeRoute(
  operation: OperationObject,
  { method, path, access, isIdempotent }: Route,
): void {
  operation.tags = [path.split('/')[1]!];
  const operatorScope = operatorScopeFor(method, API_BASE + path.replace(/\{(\w+)\}/g, ':$1'));
  const operatorKey = `an operator key with the scope \`${operatorScope}\`${operatorScope === 'all' ? '' : ' or `all`'}`;
  if (access === 'operator') {
    operation.description = `Needs ${operatorKey}.`;
    operation.security = [{ operatorKey: [] }];
  } else {
    operation.description = `Needs the scope \`${scopeFor(method)}\`, or ${operatorKey}.`;
    operation.security = [{ workspaceKey: [] }, { operatorKey: [] }];
  }
  operation.parameters = [
    ...(operation.parameters ?? []),
    ...(access === 'workspace' ? [workspaceHeader] : []),
    ...(isIdempotent ? [idempotencyHeader] : []),
  ];
  if (operation.requestBody) markIfOptional(operation.requestBody as RequestBodyObject);

  for (const [status, response] of Object.entries(operation.responses)) {
    if (response && 'description' in response) response.description ||= STATUS_CODES[status]!;
  }
  const applies: Record<number, boolean> = {
    404: access !== 'operator' || path.includes('{'),
    409: method !== 'GET',
    413: method !== 'GET',
    422: isIdempotent,
  };
  for (const status of problemStatuses.filter((status) => applies[status] ?? true)) {
    operation.responses[status] = { $ref: `#/components/responses/${problemResponseName(status)}` };
  }
}

/** An empty body reads as an empty object. */
function markIfOptional(body: RequestBodyObject): void {
  const { type, required = [] } = body.content['application/json']!.schema as SchemaObject;
  body.required = type !== 'object' || required.length > 0;
}
