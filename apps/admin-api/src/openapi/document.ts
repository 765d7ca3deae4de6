import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { API_BASE } from '../http/adapter.js';
import { problemSchema } from '../problems/problem.js';
import { listRoutes } from '../routes.js';
import { describeRoute } from './describe-route.js';
import { problemResponse, problemResponseName, problemStatuses } from './problem-responses.js';
import { toSchemaObject } from './schema-object.js';

const bearer = (description: string) => ({ type: 'http' as const, scheme: 'bearer', description });

export function buildDocument(app: INestApplication): OpenAPIObject {
  const outline = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Hookrail')
    .setDescription('Lists are newest first. Errors are RFC 9457 problem documents with a stable `code`.')
    .setVersion('1')
    .addSecurity('operatorKey', bearer('The value of HOOKRAIL_OPERATOR_KEY, or a named operator key.'))
    .addSecurity(
      'workspaceKey',
      bearer("A key that the operator created for one workspace, or a portal session's token."),
    )
    .build();
  const document = SwaggerModule.createDocument(app, outline);

  const components = document.components!;
  components.schemas = { ...components.schemas, Problem: toSchemaObject(problemSchema) };
  components.responses = Object.fromEntries(
    problemStatuses.map((status) => [problemResponseName(status), problemResponse(status)]),
  );
  for (const route of listRoutes()) {
    describeRoute(document.paths[API_BASE + route.path]![route.method.toLowerCase() as 'get']!, route);
  }
  return document;
}
