import type { FastifyInstance } from 'fastify';
import { Database } from '#database/database.js';
import { exposeQueueMetrics } from '#database/queue-metrics.js';
import { Cluster } from '#kafka/cluster.js';
import { exposeLagMetrics } from '#kafka/lag-metrics.js';
import { createApp, listen, serveProbes, type Service } from '#runtime/http-server.js';
import type { Settings } from '#runtime/settings.js';
import { AdminApiModule } from './admin-api.module.js';
import { AuditLog } from './audit/audit-log.js';
import { settleAuditEntries } from './audit/audit.guard.js';
import { Authenticator } from './auth/authenticator.js';
import { API_BASE, createAdapter } from './http/adapter.js';
import { readBodiesAsBytes } from './http/body-bytes.js';
import { measureRequests } from './http/request-metrics.js';
import { releaseClaims } from './idempotency/idempotency.guard.js';
import { IdempotentCalls } from './idempotency/idempotent-calls.js';
import { serveReference } from './openapi/reference.js';
import { readLogo } from './portal/logo.js';
import { servePortal } from './portal/serve-portal.js';

const DEFAULT_PORT = 3000;
const IDLE_CHECK_MS = 50;

export async function startAdminApi(settings: Settings): Promise<Service> {
  const logo = settings.HOOKRAIL_PORTAL_LOGO ? await readLogo(settings.HOOKRAIL_PORTAL_LOGO) : undefined;
  const app = await createApp(AdminApiModule.forRoot(settings), settings, createAdapter());
  const fastify: FastifyInstance = app.getHttpAdapter().getInstance();
  const authenticator = app.get(Authenticator);

  app.setGlobalPrefix(API_BASE);
  measureRequests(fastify);
  exposeQueueMetrics(app.get(Database));
  exposeLagMetrics(app.get(Cluster));
  readBodiesAsBytes(fastify, (request) => authenticator.requireOperator(request));
  releaseClaims(fastify, app.get(IdempotentCalls));
  settleAuditEntries(fastify, app.get(AuditLog));
  serveReference(app);
  servePortal(fastify, settings, logo);
  serveProbes(app, (request) => authenticator.requireOperator(request));

  return {
    url: await listen(app, settings, DEFAULT_PORT),
    async close() {
      // A connection that is busy as the server closes would be kept alive after its answer.
      const timer = setInterval(() => fastify.server.closeIdleConnections(), IDLE_CHECK_MS);
      await app.close().finally(() => clearInterval(timer));
    },
  };
}
