// Writes the portal's types of the API from the OpenAPI document. Nest's preview mode reads the routes
// and constructs no provider, so this needs no running service.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createClient } from '@hey-api/openapi-ts';
import { NestFactory } from '@nestjs/core';
import { AdminApiModule } from '../dist/apps/admin-api/src/admin-api.module.js';
import { API_BASE, createAdapter } from '../dist/apps/admin-api/src/http/adapter.js';
import { buildDocument } from '../dist/apps/admin-api/src/openapi/document.js';
import { Readiness } from '#runtime/readiness.js';
import { SETTINGS } from '#runtime/settings.js';

const output = fileURLToPath(new URL('../apps/portal/src/api/generated', import.meta.url));
const settings = { DATABASE_URL: 'postgres://unused' };

const root = {
  module: class Preview {},
  global: true,
  imports: [AdminApiModule.forRoot(settings)],
  providers: [Readiness, { provide: SETTINGS, useValue: settings }],
  exports: [Readiness, SETTINGS],
};
const app = await NestFactory.create(root, createAdapter(), { preview: true, logger: ['error'] });
app.setGlobalPrefix(API_BASE);
const document = buildDocument(app);

const routes = Object.entries(document.paths).flatMap(([path, operations]) =>
  Object.entries(operations).map(([method, { operationId }]) => {
    const name = `api.${operationId[0].toUpperCase()}${operationId.slice(1)}`;
    const route = `${method.toUpperCase()} ${path.slice(API_BASE.length)}`;
    return `  '${route}': { request: ${name}Data; responses: ${name}Responses };\n`;
  }),
);

await createClient({
  input: document,
  output,
  plugins: ['@hey-api/typescript'],
  logs: { level: 'silent', file: false },
});
writeFileSync(
  join(output, 'routes.ts'),
  `import type * as api from './types.gen';\n\nexport interface Routes {\n${routes.join('')}}\n`,
);
