import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { afterAll, describe, expect, it } from 'vitest';
import { freePort } from '#local-stack/ports.js';
import { makeCertificate, mtls } from '../support/certificates.js';
import { startDnsServer } from '../support/dns-server.js';
import { sharedStack } from '../support/shared-stack.js';
import { PROXY_SOURCE, prepareTinyproxy } from '../support/tinyproxy.js';
import { until } from '../support/until.js';

const PASSWORD = 'pr0xy-secret';
const authority = await makeCertificate('authority', { isAuthority: true });
const [shop, alice, localhost] = await Promise.all(
  ['shop.test', 'alice', 'localhost'].map((name) => makeCertificate(name, { issuer: authority })),
);
const dir = await mkdtemp(join(tmpdir(), 'hookrail-ca-'));
await writeFile(join(dir, 'ca.pem'), authority.cert);
const dns = await startDnsServer();
dns.names.set('shop.test', '127.0.0.1').set('other.test', '127.0.0.1');
const proxy = await prepareTinyproxy();
await proxy.start(PASSWORD);
afterAll(() => Promise.all([proxy[Symbol.asyncDispose](), rm(dir, { recursive: true })]));

const unused = `http://127.0.0.1:${await freePort()}`;
const stack = await sharedStack({
  settings: {
    HOOKRAIL_EGRESS_PROXY: `http://hookrail:${PASSWORD.replace('-', '%2D')}@127.0.0.1:${proxy.port}`,
    HOOKRAIL_DNS_SERVERS: dns.address,
    NODE_EXTRA_CA_CERTS: join(dir, 'ca.pem'),
    http_proxy: unused,
    https_proxy: unused,
    no_proxy: '*',
  },
});
const policy = { waits: [], timeout: '60s' };

/** Answers with where the connection came from, and the name in its certificate. */
const echo = ({ response }) => {
  const { remoteAddress, authorized } = response.socket;
  response.end(`${remoteAddress}${authorized ? ` ${response.socket.getPeerCertificate().subject.CN}` : ''}`);
};

async function onlyAttempt(endpoint, status = 'SUCCEEDED', event = stack.publish(endpoint)) {
  const { attempts } = await stack.delivery(endpoint, await event, status);
  expect(attempts).toHaveLength(1);
  return attempts[0];
}

describe.concurrent('through a proxy', () => {
  it('sends plain HTTP and token requests, and shows receivers no proxy credentials', async () => {
    const tokens = await stack.receiver(({ response }) => {
      response.end(JSON.stringify({ access_token: `from-${response.socket!.remoteAddress}` }));
    });
    const auth = { type: 'oauth2', tokenUrl: tokens.url, clientId: 'id', clientSecret: 'client-secret' };
    const endpoint = await stack.endpoint({ policy, auth, reply: echo });

    expect((await onlyAttempt(endpoint)).responseBody).toBe(PROXY_SOURCE);
    const [{ headers }] = endpoint.receiver.requests;
    expect(headers.authorization).toBe(`Bearer from-${PROXY_SOURCE}`);
    expect(headers['proxy-authorization']).toBeUndefined();
  });

  it('asks for the checked address, verifies the name, and presents a client certificate', async () => {
    const { port } = await stack.receiver(echo, undefined, {
      ...shop,
      ca: authority.cert,
      requestCert: true,
    });
    const at = (host: string) =>
      stack.endpoint({ policy, url: `https://${host}:${port}/`, auth: mtls(alice) });

    expect((await onlyAttempt(await at('shop.test'))).responseBody).toBe(`${PROXY_SOURCE} alice`);
    for (const host of ['other.test', '127.0.0.1']) {
      expect((await onlyAttempt(await at(host), 'FAILED')).errorMessage).toContain('ALTNAME_INVALID');
    }
    await until('the log', () => proxy.log().includes(`CONNECT 127.0.0.1:${port} `));
    expect(proxy.log()).not.toContain('.test');
  });

  it('spends an attempt on a receiver that is down', async () => {
    expect(await onlyAttempt(await stack.endpoint({ policy, url: unused }), 'FAILED')).toMatchObject({
      errorCode: 'CONNECTION_ERROR',
      errorMessage: expect.stringContaining('proxy could not connect'),
    });
  });

  it('spends an attempt on a receiver that is silent', async () => {
    const endpoint = await stack.endpoint({ policy: { ...policy, timeout: '1s' }, reply: 'never' });
    expect((await onlyAttempt(endpoint, 'FAILED')).errorCode).toBe('TIMEOUT');
  });
});

const untilUnready = (message: string) =>
  until(`/readyz to say "${message}"`, async () => {
    const answer = await fetch(`${stack.dispatcher.url}/readyz`);
    return (await answer.json()).details.proxy.message?.includes(message) && answer.status === 503;
  });

it('spends no attempt while the proxy dies, is down or refuses the credentials, and is unready', async () => {
  const endpoint = await stack.endpoint({ policy, reply: 'never' });
  const event = stack.publish(endpoint);
  await endpoint.receiver.waitForCount(1);
  await proxy.stop();
  endpoint.receiver.reply = 200;
  await untilUnready('does not answer (ECONNREFUSED)');
  await until('the fault to be logged', () => stack.output().includes('no attempt is spent'));

  await proxy.start('another');
  await until('a refused tunnel', () => proxy.log().includes(`CONNECT 127.0.0.1:${endpoint.receiver.port} `));
  await untilUnready('refuses the credentials');

  await proxy.start(PASSWORD);
  await onlyAttempt(endpoint, 'SUCCEEDED', event);
  await stack.dispatcher.ready();
  expect(stack.output()).not.toContain('pr0xy');
});

it('speaks TLS to an https: proxy', async () => {
  const front = createServer(localhost, (socket) => {
    const behind = connect(proxy.port, '127.0.0.1').on('error', () => socket.destroy());
    socket
      .on('error', () => behind.destroy())
      .pipe(behind)
      .pipe(socket);
  });
  await once(front.listen(0, '127.0.0.1').unref(), 'listening');
  await stack.dispatcher.stop();
  const address = `localhost:${(front.address() as AddressInfo).port}`;
  await stack.start(['dispatcher'], { HOOKRAIL_EGRESS_PROXY: `https://hookrail:${PASSWORD}@${address}` });

  const { port } = await stack.receiver(echo, undefined, shop);
  const endpoint = await stack.endpoint({ policy, url: `https://shop.test:${port}/` });
  expect((await onlyAttempt(endpoint)).responseBody).toBe(PROXY_SOURCE);
});
