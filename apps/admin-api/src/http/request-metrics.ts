import type { FastifyInstance } from 'fastify';
import { Counter } from 'prom-client';
import { Durations } from '#runtime/metrics/durations.js';
import { API_BASE } from './adapter.js';

/** Counts requests by the pattern of their route, never by their path, which is the caller's to choose. */
export function measureRequests(fastify: FastifyInstance): void {
  const requests = new Counter({
    name: 'hookrail_api_requests_total',
    help: 'Requests that the API has answered',
    labelNames: ['route', 'status'],
  });
  const durations = new Durations(
    'hookrail_api_request_duration_seconds',
    'Time that the API took to answer',
    [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10],
  );
  fastify.addHook('onResponse', ({ method, url, routeOptions }, reply, done) => {
    if (url.startsWith(API_BASE)) {
      const route = routeOptions.url ? `${method} ${routeOptions.url.replace(API_BASE, '')}` : 'unknown';
      requests.inc({ route, status: reply.statusCode });
      durations.observe(reply.elapsedTime);
    }
    done();
  });
}
