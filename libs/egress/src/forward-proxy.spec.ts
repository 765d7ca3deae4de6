import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import ipaddr from 'ipaddr.js';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { proxyUrlSchema } from '#runtime/proxy-settings.js';
import { ProxyError } from './forward-proxy.js';
import { HttpClient } from './http-client.js';
import { NameResolver } from './name-resolver.js';

afterEach(() => void vi.restoreAllMocks());

/** Posts by a stub resolver and a proxy that connects to nothing. Without a status, the proxy is frozen. */
async function post(
  addresses: string[],
  status?: number,
  timeoutMs = 60_000,
  odd?: { to: string; treat: (socket) => void },
  url = new URL('https://shop.test/'),
) {
  vi.spyOn(NameResolver.prototype, 'resolve').mockResolvedValue(addresses);
  const asked: string[] = [];
  let connections = 0;
  const server = createServer((_, response) => status && response.end())
    .on('connection', () => connections++)
    .on('connect', ({ url }, socket) => {
      asked.push(url!);
      socket.on('error', () => {});
      if (url === odd?.to) odd!.treat(socket);
      else if (status) socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
    });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const http = new HttpClient(
    {
      HOOKRAIL_ALLOWED_NETWORKS: ['127.0.0.2/32', '::1/128'].map((text) => ipaddr.parseCIDR(text)),
      HOOKRAIL_EGRESS_PROXY: proxyUrlSchema.parse(
        `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      ),
    },
    8,
  );
  const request = { url, headers: () => [], body: Buffer.alloc(0), timeoutMs, maxResponseBytes: 100 };
  const answer = await new Promise((onAnswer) => http.post({ ...request, onAnswer }));
  return { answer, asked, connections, http };
}

it('does not turn to the proxy for a name that the guard refuses', async () => {
  expect(await post(['127.0.0.3'], 502)).toMatchObject({
    answer: { code: 'ADDRESS_FORBIDDEN' },
    connections: 0,
  });
});

it('asks for each permitted address in turn, and for no other', { timeout: 30_000 }, async () => {
  expect((await post(['127.0.0.3', '127.0.0.2', '::1'], 502)).asked).toEqual(['127.0.0.2:443', '[::1]:443']);
});

it('goes on to the next address when one stays silent', { timeout: 30_000 }, async () => {
  const { asked } = await post(['127.0.0.2', '::1'], 502, 60_000, { to: '127.0.0.2:443', treat() {} });
  expect(asked).toEqual(['127.0.0.2:443', '[::1]:443']);
});

it('spends an attempt when a working proxy hangs up on one destination', { timeout: 30_000 }, async () => {
  const hangUp = { to: '127.0.0.2:443', treat: (socket) => socket.destroy() };
  expect((await post(['127.0.0.2'], 502, 60_000, hangUp)).answer).toMatchObject({ kind: 'unreachable' });
});

it('does not keep connecting to a receiver that speaks first', async () => {
  const treat = (socket) => socket.write('HTTP/1.1 200 OK\r\n\r\nHTTP/1.1 503 Busy\r\n\r\n');
  const speaksFirst = { to: '127.0.0.2:80', treat };
  const { answer, asked } = await post(['127.0.0.2'], 502, 3000, speaksFirst, new URL('http://shop.test/'));

  expect(answer).toMatchObject({ code: 'CONNECTION_ERROR' });
  expect(asked).toHaveLength(1);
});

it('stays unready after a refusal that only tunnels get', { timeout: 30_000 }, async () => {
  const { answer, http } = await post(['127.0.0.2'], 407);
  expect(answer).toBeInstanceOf(ProxyError);
  await expect(http.assertProxyReady()).rejects.toThrow('refuses the credentials');
});

it('blames a timeout on a frozen proxy', { timeout: 30_000 }, async () => {
  expect((await post(['127.0.0.2'], undefined, 100)).answer).toBeInstanceOf(ProxyError);
});

it.each(['proxy:3128', 'socks5://proxy:1080', 'http://proxy/path', 'http://user:100%@proxy'])(
  'refuses the setting %s',
  (text) => expect(proxyUrlSchema.safeParse(text).error?.message).toContain('must be a URL such as'),
);
