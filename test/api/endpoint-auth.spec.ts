import { createPrivateKey } from 'node:crypto';
import { expect, it } from 'vitest';
import { makeCertificate, mtls } from '../support/certificates.js';
import { lifecycle, tablesHolding } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';

const MASK = '********';
const stack = await sharedStack({ dispatchers: 0, settings: { HOOKRAIL_ALLOWED_NETWORKS: '127.0.0.1/32' } });
const { patch, read } = lifecycle(stack);
const workspace = await stack.workspace();
const url = `https://127.0.0.1:${(await stack.receiver()).port}/hook`;
const forbidden = await stack.receiver(200, '127.0.0.2');

const oauth2 = { type: 'oauth2', tokenUrl: `${url}/token`, clientId: 'id', clientSecret: 'client-s3cret' };
const [client, other, expired, early] = await Promise.all([
  makeCertificate('client'),
  makeCertificate('other'),
  makeCertificate('expired', { days: [-9, -2] }),
  makeCertificate('early', { days: [2, 9] }),
]);
const encrypted = (type: 'pkcs8' | 'sec1') =>
  createPrivateKey(client.key).export({ type, format: 'pem', cipher: 'aes-128-cbc', passphrase: 'right' });

it.for<[string, string, object, object?]>([
  ['auth.type', 'must be one of oauth2, mtls', { type: 'digest' }],
  ['auth.clientId', 'is required', { ...oauth2, clientId: undefined }],
  ['auth.clientSecret', 'is a mask', { ...oauth2, clientSecret: MASK }],
  ['auth.tokenUrl', 'must be a URL', { ...oauth2, tokenUrl: 'token' }],
  ['auth.tokenUrl', 'private or reserved', { ...oauth2, tokenUrl: forbidden.url }],
  ['auth.tokenUrl', 'must not hold credentials', { ...oauth2, tokenUrl: url.replace('//', '//a:b@') }],
  ['auth', 'Authorization header', oauth2, { headers: { AUTHORIZATION: 'Bearer x' } }],
  ['auth', 'credentials in the url', oauth2, { url: url.replace('//', '//a:b@') }],
  ['auth', 'HTTPS', mtls(client), { url: url.replace('https', 'http') }],
  ['auth.certificate', 'in PEM', mtls({ ...client, cert: client.key })],
  ['auth.certificate', 'in PEM', mtls({ ...client, cert: client.cert + other.cert.slice(0, 200) })],
  ['auth.certificate', 'cannot be read', mtls({ ...client, cert: client.cert.replace(/\n.*/, '') })],
  ['auth.certificate', 'expired at', mtls(expired)],
  ['auth.certificate', 'is not valid until', mtls(early)],
  ['auth.privateKey', 'in PEM', mtls({ ...client, key: 'key' })],
  ['auth.privateKey', 'cannot be read', mtls({ ...client, key: client.key.replace(/\n.*/, '') })],
  ['auth.privateKey', 'does not match', mtls({ ...client, key: other.key })],
  ['auth.privateKey', 'is a mask', mtls({ ...client, key: MASK })],
  ['auth.passphrase', 'is required', mtls(client, { privateKey: encrypted('sec1') })],
  ['auth.passphrase', 'does not open', mtls(client, { privateKey: encrypted('pkcs8'), passphrase: 'wrong' })],
  ['auth.ca', 'in PEM', mtls(client, { ca: 'ca' })],
])('refuses %s: %s', async ([field, fault, auth, rest]) => {
  const body = { url, auth, ...rest };
  const created = await stack.call('POST', '/endpoints', { workspace, body });
  const patched = await patch(await stack.endpoint(), body);

  for (const answer of [created, patched]) {
    expect(answer).toMatchObject({
      status: 400,
      body: { errors: [{ field, message: expect.stringContaining(fault) }] },
    });
  }
});

it('masks a client secret, and keeps it only for the same origin', async () => {
  const endpoint = await stack.endpoint({ auth: oauth2 });
  const { auth } = await read(endpoint);
  expect(auth).toEqual({ ...oauth2, clientSecret: MASK, clientAuthentication: 'basic' });

  expect((await patch(endpoint, { auth: { ...auth, tokenUrl: `${url}/v2` } })).status).toBe(200);
  const moved = await patch(endpoint, { auth: { ...auth, tokenUrl: endpoint.receiver.url } });
  expect(moved.body.errors).toMatchObject([{ field: 'auth.clientSecret' }]);
  expect((await patch(endpoint, { headers: { authorization: 'x' } })).status).toBe(400);
  expect((await patch(endpoint, { auth: null, headers: { authorization: 'x' } })).body.auth).toBeNull();
});

it('neither shows nor stores in the clear a key that was pasted with its certificate', async () => {
  const both = `Bag Attributes\n${client.key}\n${client.cert}`;
  const endpoint = await stack.endpoint({ url, auth: mtls({ cert: both, key: both }) });

  expect((await read(endpoint)).auth).toEqual({
    type: 'mtls',
    certificate: `${client.cert.trim()}\n`,
    privateKey: MASK,
  });
  expect(await tablesHolding(stack, client.key.split('\n')[2]!)).toEqual([]);
});
