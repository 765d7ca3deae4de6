import { constants, createPrivateKey } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { makeCertificate, mtls } from '../support/certificates.js';
import { lifecycle } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';

const trusted = await makeCertificate('trusted', { isAuthority: true });
const own = await makeCertificate('own', { isAuthority: true });
const [alice, bob, localhost] = await Promise.all([
  makeCertificate('alice', { issuer: own }),
  makeCertificate('bob', { issuer: own }),
  makeCertificate('localhost', { issuer: trusted }),
]);

const dir = await mkdtemp(join(tmpdir(), 'hookrail-ca-'));
afterAll(() => rm(dir, { recursive: true }));
await writeFile(join(dir, 'ca.pem'), trusted.cert);
const stack = await sharedStack({ settings: { NODE_EXTRA_CA_CERTS: join(dir, 'ca.pem') } });
const { patch, read } = lifecycle(stack);
const policy = { waits: [], timeout: '60s' };
const demanding = { ...localhost, ca: own.cert, requestCert: true };

/** It answers with the name in the client's certificate. */
async function tlsReceiver(tls, headers = {}) {
  const sockets: { isResumed: boolean }[] = [];
  const reply = ({ response }) => {
    const name = response.socket.getPeerCertificate().subject?.CN ?? 'nobody';
    response.writeHead(200, headers).end(name);
  };
  const { server, port, requests } = await stack.receiver(reply, undefined, tls);
  server.on('secureConnection', (socket) => sockets.push({ isResumed: socket.isSessionReused() }));
  return { url: `https://localhost:${port}/hook`, server, sockets, requests };
}

async function attemptAt(endpoint, status = 'SUCCEEDED') {
  return (await stack.delivery(endpoint, await stack.publish(endpoint), status)).attempts[0];
}

describe.concurrent('a receiver that demands a client certificate', () => {
  it('gets it, then its replacement, and refuses the endpoint once it is removed', async () => {
    const { url } = await tlsReceiver(demanding);
    const endpoint = await stack.endpoint({ policy, url, auth: mtls(alice) });
    expect((await patch(endpoint, await read(endpoint))).status).toBe(200);
    expect((await attemptAt(endpoint)).responseBody).toBe('alice');

    await patch(endpoint, { auth: mtls(bob) });
    expect((await attemptAt(endpoint)).responseBody).toBe('bob');

    await patch(endpoint, { auth: null });
    expect((await attemptAt(endpoint, 'FAILED')).errorMessage).toMatch(
      /certificate required|connection was closed/,
    );
  });

  it('gets a chain pasted in the wrong order, with an encrypted key', async () => {
    const middle = await makeCertificate('middle', { issuer: own, isAuthority: true });
    const carol = await makeCertificate('carol', { issuer: middle });
    const passphrase = 'open sesame';
    const key = createPrivateKey(carol.key).export({
      type: 'pkcs8',
      format: 'pem',
      cipher: 'aes-256-cbc',
      passphrase,
    });
    const pasted = {
      cert: `${middle.cert}\n${carol.cert}`.replaceAll('\n', '\r\n'),
      key: String(key).replaceAll('\n', '\\n'),
    };
    const { url } = await tlsReceiver(demanding);

    const endpoint = await stack.endpoint({ policy, url, auth: mtls(pasted, { passphrase }) });
    expect((await attemptAt(endpoint)).responseBody).toBe('carol');
  });

  it('refuses one from another authority, and the log says so', async () => {
    const { url, requests } = await tlsReceiver(demanding);
    const endpoint = await stack.endpoint({ policy, url, auth: mtls(await makeCertificate('stranger')) });

    expect((await attemptAt(endpoint, 'FAILED')).errorMessage).toContain(
      'the client certificate may have been refused',
    );
    expect(requests).toEqual([]);
  });

  it.for([
    ['connection', {}],
    ['TLS session', { connection: 'close' }],
  ] as const)('never sees a %s shared between identities', async ([shared, headers]) => {
    const tls = { ...demanding, rejectUnauthorized: false, keepAliveTimeout: 60_000 };
    const { url, sockets } = await tlsReceiver(tls, headers);
    const endpoints = await Promise.all(
      [mtls(alice), null, mtls(bob)].map((auth) => stack.endpoint({ policy, url, auth })),
    );

    const names: string[] = [];
    for (const endpoint of [...endpoints, ...endpoints]) names.push((await attemptAt(endpoint)).responseBody);

    expect(names).toEqual(['alice', 'nobody', 'bob', 'alice', 'nobody', 'bob']);
    expect(sockets.slice(0, 3).some(({ isResumed }) => isResumed)).toBe(false);
    if (shared === 'connection') expect(sockets.length).toBeLessThan(6);
    else expect(sockets.some(({ isResumed }) => isResumed)).toBe(true);
  });
});

it('starts a new TLS session with a receiver that breaks off when offered its last one', async () => {
  const byId = { ...localhost, maxVersion: 'TLSv1.2', secureOptions: constants.SSL_OP_NO_TICKET };
  const { url, server } = await tlsReceiver(byId, { connection: 'close' });
  const given = new Set<string>();
  let refusals = 0;
  server.on('newSession', (id, _, done) => (given.add(id.toString('hex')), done()));
  server.on('resumeSession', (id, done) =>
    done(given.has(id.toString('hex')) ? new Error(`Refusal ${++refusals}`) : null, null),
  );
  const endpoint = await stack.endpoint({ policy, url });

  await attemptAt(endpoint);
  await attemptAt(endpoint);
  expect(refusals).toBe(1);
});

describe.concurrent("a receiver's certificate", () => {
  it('from a private authority is trusted only by the endpoint that names it', async () => {
    const { url } = await tlsReceiver(await makeCertificate('localhost', { issuer: own }));
    const auth = mtls(alice, { ca: own.cert });
    await attemptAt(await stack.endpoint({ policy, url, auth }));

    for (const other of [
      { url, auth: mtls(alice) },
      { url },
      { url: (await tlsReceiver(localhost)).url, auth },
    ]) {
      expect((await attemptAt(await stack.endpoint({ policy, ...other }), 'FAILED')).errorCode).toBe(
        'TLS_ERROR',
      );
    }
  });

  it.for([
    ['certificate has expired', () => makeCertificate('localhost', { issuer: trusted, days: [-9, -2] })],
    ['self-signed certificate', () => makeCertificate('localhost')],
    ["is not in the cert's altnames", () => makeCertificate('other.test', { issuer: trusted })],
  ] as const)('fails each attempt with "%s", as does a token server\'s', async ([reason, make]) => {
    const { url, requests } = await tlsReceiver(await make());
    const endpoint = await stack.endpoint({ policy, url });
    const errorMessage = expect.stringContaining(reason);

    expect(await attemptAt(endpoint, 'FAILED')).toMatchObject({ errorCode: 'TLS_ERROR', errorMessage });
    await patch(endpoint, {
      auth: { type: 'oauth2', tokenUrl: url, clientId: 'id', clientSecret: 'hidden' },
    });
    expect(await attemptAt(endpoint, 'FAILED')).toMatchObject({ errorCode: 'TOKEN_ERROR', errorMessage });
    expect(requests).toEqual([]);
  });
});
