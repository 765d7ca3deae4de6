import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import ipaddr from 'ipaddr.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { HttpClient } from './http-client.js';
import { NameResolver } from './name-resolver.js';

async function serve(host: string, port: number, status: number) {
  const server = createServer((_, response) => response.writeHead(status).end());
  await once(server.listen(port, host), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

it('waits for a distant address before it tries the next', async () => {
  const port = await serve('127.0.0.1', 0, 200);
  await serve('::1', port, 500);
  vi.spyOn(NameResolver.prototype, 'resolve').mockResolvedValue(['127.0.0.1', '::1']);
  const http = new HttpClient(
    { HOOKRAIL_ALLOWED_NETWORKS: ['127.0.0.1/32', '::1/128'].map((text) => ipaddr.parseCIDR(text)) },
    8,
  );
  // Loopback has no distance, so this process looks away instead. Timers then run before the socket is seen.
  const lookAway = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  const delay = ({ socket }: any) => socket.once('connectionAttempt', () => process.nextTick(lookAway));
  subscribe('net.client.socket', delay);
  onTestFinished(() => (unsubscribe('net.client.socket', delay), http.close()));
  await nextTurn();

  const url = new URL(`http://shop.test:${port}/`);
  const request = { url, headers: () => [], body: Buffer.alloc(0), timeoutMs: 4000, maxResponseBytes: 100 };
  expect(await new Promise((onAnswer) => http.post({ ...request, onAnswer }))).toMatchObject({ status: 200 });
});
