import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll } from 'vitest';

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  afterAll(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The origin of an operator's own site: an empty page, for a test to put a frame in. Call it at the top level. */
export const sharedSite = () =>
  serve((_, response) => response.setHeader('content-type', 'text/html').end('<!doctype html><body></body>'));

/** A reverse proxy that strips a path prefix, and keeps all that its access log could. Call it at the top level. */
export async function sharedProxy(prefix: string, target: () => string) {
  const requests: Pick<IncomingMessage, 'url' | 'headers'>[] = [];
  const origin = await serve((incoming, response) => {
    const { url = '', method, headers } = incoming;
    requests.push({ url, headers });
    if (!url.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
    const forwarded = request(target() + url.slice(prefix.length), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(forwarded.on('error', () => response.destroy()));
  });
  return { url: origin + prefix, requests };
}
