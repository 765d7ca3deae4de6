import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { register } from 'prom-client';
import { log, nestLogger } from './log.js';
import { exposeProcessMetrics } from './metrics/process-metrics.js';
import { Readiness } from './readiness.js';
import { SETTINGS, type Settings } from './settings.js';
import { UserError } from './user-error.js';

type ServerSettings = Pick<Settings, 'HOST' | 'PORT' | 'HOOKRAIL_LOG_LEVEL' | 'SMTP_URL'>;

const NO_MAIL = 'Alerts are not being sent: SMTP_URL is not set';

/** A started API or dispatcher. */
export interface Service {
  url: string;
  close(): Promise<void>;
}

class ProcessModule {}

/** Builds a Nest app in which `SETTINGS` and `Readiness` can be injected anywhere. */
export function createApp(
  module: DynamicModule,
  settings: ServerSettings,
  adapter = new FastifyAdapter(),
): Promise<NestFastifyApplication> {
  log.level = settings.HOOKRAIL_LOG_LEVEL;
  const root: DynamicModule = {
    module: ProcessModule,
    global: true,
    imports: [module],
    providers: [Readiness, { provide: SETTINGS, useValue: settings }],
    exports: [Readiness, SETTINGS],
  };
  return NestFactory.create<NestFastifyApplication>(root, adapter, {
    logger: nestLogger,
    abortOnError: false,
    bodyParser: false,
  });
}

/** Adds the routes that every process serves. */
export function serveProbes(
  app: NestFastifyApplication,
  authoriseMetrics?: (request: FastifyRequest) => Promise<void> | void,
): void {
  const server: FastifyInstance = app.getHttpAdapter().getInstance();
  server.get('/healthz', () => ({ status: 'ok' }));
  server.get('/readyz', async (_, reply) => {
    const report = await app.get(Readiness).report();
    return reply.code(report.status === 'ok' ? 200 : 503).send(report);
  });
  exposeProcessMetrics();
  server.get('/metrics', async (request, reply) => {
    await authoriseMetrics?.(request);
    return reply.type(register.contentType).send(await register.metrics());
  });
}

/** Listens and returns the URL, or closes the app. */
export async function listen(
  app: NestFastifyApplication,
  { HOST, PORT, SMTP_URL }: ServerSettings,
  defaultPort: number,
): Promise<string> {
  const port = PORT ?? defaultPort;
  try {
    await app.init();
    if (!SMTP_URL) {
      log.warn(NO_MAIL);
      app.get(Readiness).add('mail', () => NO_MAIL);
    }
    const server: FastifyInstance = app.getHttpAdapter().getInstance();
    return await server.listen({ host: HOST, port });
  } catch (error) {
    await app.close();
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen' && syscall !== 'getaddrinfo') throw error;
    const cause = code === 'EADDRINUSE' ? 'it is in use' : code;
    throw new UserError(`Cannot listen on ${HOST}:${port} (${cause}); change HOST or PORT`);
  }
}
