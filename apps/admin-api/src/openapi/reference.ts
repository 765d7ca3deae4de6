import type { INestApplication } from '@nestjs/common';
import { SwaggerModule } from '@nestjs/swagger';
import { API_BASE } from '../http/adapter.js';
import { buildDocument } from './document.js';

/** Serves the OpenAPI document, built when it is first asked for, and a page that shows it. Neither needs a key. */
export function serveReference(app: INestApplication): void {
  SwaggerModule.setup(`${API_BASE}/docs`, app, () => buildDocument(app), {
    jsonDocumentUrl: `${API_BASE}/openapi.json`,
    raw: ['json'],
    customSiteTitle: 'Hookrail API',
    // The page would otherwise ask an outside service for a badge.
    swaggerOptions: { validatorUrl: null, tagsSorter: 'alpha' },
  });
}
