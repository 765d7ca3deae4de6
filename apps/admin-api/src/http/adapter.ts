import { maxHeaderSize } from 'node:http';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { Problem } from '../problems/problem.js';
import { sendProblem, writeProblem } from '../problems/send-problem.js';

export const API_BASE = '/api/v1';

const EVENT_TYPES_PATH = `${API_BASE}/event-types/`;
const DEFAULT_BODY_LIMIT = 256 * 1024;
const REQUEST_TIMEOUT_MS = 120_000;

/** Fastify, with a problem document also for the requests that never reach a route. */
export function createAdapter(): FastifyAdapter {
  return new FastifyAdapter({
    bodyLimit: DEFAULT_BODY_LIMIT,
    requestTimeout: REQUEST_TIMEOUT_MS,
    return503OnClosing: false,
    skipMiddie: true,
    // Schemas limit the length of names, and say which one is too long.
    routerOptions: { maxParamLength: maxHeaderSize, ignoreTrailingSlash: true },
    rewriteUrl: ({ url = '/' }) => (url.startsWith(EVENT_TYPES_PATH) ? escapeSlashesInName(url) : url),
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(reply, Problem.inField('path', 'must be percent-encoded UTF-8')),
    clientErrorHandler: ({ code }, socket) => writeProblem(socket, unreadableRequest(code)),
  });
}

/** An event type such as `orders/create` may be written in a path as it is. */
function escapeSlashesInName(url: string): string {
  return EVENT_TYPES_PATH + url.slice(EVENT_TYPES_PATH.length).replace(/\/(?!$|\?)/g, '%2F');
}

function unreadableRequest(code: string): Problem {
  switch (code) {
    case 'ERR_HTTP_REQUEST_TIMEOUT':
      return new Problem('REQUEST_TIMEOUT', 'The request took too long to arrive');
    case 'HPE_HEADER_OVERFLOW':
      return new Problem('HEADERS_TOO_LARGE', `The URL and headers are over ${maxHeaderSize} bytes`);
    default:
      return Problem.inField('request', 'is not valid HTTP');
  }
}
