import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { until } from './until.js';

export interface Received {
  at: number;
  url: string;
  headers: IncomingHttpHeaders & Record<string, string>;
  body: Buffer;
  id: string;
  eventId: string;
  attempt: number;
  response: ServerResponse;
}

/** A status, no answer at all, or a function that returns either or answers through `response` itself. */
export type Reply = number | 'never' | ((request: Received) => unknown);

/** A loopback HTTP server that keeps what it gets. With `tls` it speaks HTTPS. */
export async function startReceiver(reply: Reply = 200, host = '127.0.0.1', tls?: ServerOptions) {
  const requests: Received[] = [];
  const listener: RequestListener = (request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk) => chunks.push(chunk)).on('end', () => void answer());

    async function answer() {
      const headers = request.headers as Received['headers'];
      const received = {
        at: Date.now(),
        url: request.url!,
        headers,
        body: Buffer.concat(chunks),
        id: headers['webhook-id']!,
        eventId: headers['webhook-event-id']!,
        attempt: Number(headers['webhook-attempt']),
        response,
      };
      requests.push(received);
      const status = typeof receiver.reply === 'function' ? await receiver.reply(received) : receiver.reply;
      if (typeof status === 'number') response.writeHead(status).end();
    }
  };
  const server = tls
    ? createSecureServer({ requestTimeout: 0, ...tls }, listener)
    : createServer({ requestTimeout: 0 }, listener);
  await once(server.listen({ port: 0, host, backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;

  const receiver = {
    server,
    port,
    url: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}/hook`,
    reply,
    requests,
    /** The requests so far, once there are at least `count`. */
    async waitForCount(count: number, withinMs?: number) {
      await until(`${count} requests`, () => requests.length >= count, withinMs);
      return requests;
    },
    waitFor(eventId: string, attempt = 1, withinMs?: number) {
      const find = () =>
        requests.find((request) => request.eventId === eventId && request.attempt === attempt);
      return until(`attempt ${attempt} of ${eventId}`, find, withinMs);
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;
