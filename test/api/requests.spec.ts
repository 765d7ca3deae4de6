import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';
import { expectInvalid, expectProblem } from './expectations.js';

const stack = await sharedStack({ dispatchers: 0 });
const { call, ok } = stack;
const workspace = await stack.workspace();
const putWorkspace = (body: unknown, headers?: Record<string, string>) =>
  call('PUT', '/workspaces/acme', { body, headers });

describe('a key', () => {
  it('is needed for metrics, and not for the probes', async () => {
    const headers = { authorization: `bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}` };
    expect(await (await fetch(`${stack.api.url}/metrics`)).json()).toMatchObject({ code: 'API_KEY_INVALID' });
    expect((await fetch(`${stack.api.url}/metrics`, { headers })).status).toBe(200);
    expect((await fetch(`${stack.api.url}/healthz`)).status).toBe(200);
    expect((await fetch(`${stack.api.url}/readyz`)).status).toBe(200);
  });

  it('of the operator acts only in a workspace that it names and that exists', async () => {
    const deleted = await stack.workspace();
    await stack.sql('update hookrail.workspaces set deleted_at = now() where id = $1', [deleted]);

    expectInvalid(await call('GET', '/endpoints'), 'Hookrail-Workspace');
    expectProblem(await call('GET', '/endpoints', { workspace: 'nobody' }), 404, 'WORKSPACE_NOT_FOUND');
    expectProblem(await call('GET', '/endpoints', { workspace: deleted }), 404, 'WORKSPACE_NOT_FOUND');
  });
});

describe('a body', () => {
  it.each(['application/x-www-form-urlencoded', 'text/plain', 'application/json; charset=utf-8'])(
    'is read as JSON when sent as %s',
    async (type) =>
      expect((await putWorkspace('{"name":"João"}', { 'content-type': type })).body.name).toBe('João'),
  );

  it('is read with no type, a byte-order mark and CRLF', async () => {
    const response = await fetch(`${stack.api.url}/api/v1/workspaces/acme`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}` },
      body: Buffer.from('\uFEFF{\r\n  "name": "Acme"\r\n}\r\n'),
    });
    expect(await response.json()).toMatchObject({ name: 'Acme' });
  });

  it.each([
    ['that is empty', '', 'name'],
    ['that is cut short', '{"name":', 'body'],
    ['that is no object', '[]', 'body'],
    ['that is null', 'null', 'body'],
    ['in Latin-1', Buffer.from('{"name":"João"}', 'latin1'), 'body'],
    ['that nests too deeply', '['.repeat(100_000), 'body'],
    ['with an unknown field', { name: 'a', nmae: 'b' }, 'nmae'],
    ['with a field of the wrong type', { name: 7 }, 'name'],
    ['with a NUL', { name: 'a\0' }, 'name'],
    ['with half a surrogate pair', { name: '\uD83D' }, 'name'],
    [
      'with an address that SMTP refuses',
      { name: 'a', members: [{ email: 'a..b@c.test', role: 'OWNER' }] },
      'members[0].email',
    ],
    ['with a fault further in', { name: 'a', members: [{ email: 'no', role: 'OWNER' }] }, 'members[0].email'],
  ])('%s is refused by name', async (_, body, field) => expectInvalid(await putWorkspace(body), field));

  const routesWithBodies = [
    ['PUT', '/workspaces/acme', 256 * 1024],
    ['POST', '/endpoints', 256 * 1024],
    ['PUT', '/event-types/big', 1024 * 1024],
    ['POST', '/events', 32 * 1024 * 1024],
  ] as const;

  it.each(routesWithBodies)(
    'too large for %s %s is refused before it is sent',
    async (method, path, limit) => {
      const request = httpRequest(`${stack.api.url}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}`, 'content-length': limit + 1 },
      });
      request.flushHeaders();
      const [response] = await once(request, 'response');
      expect(await json(response)).toMatchObject({ status: 413, code: 'PAYLOAD_TOO_LARGE' });
      request.destroy();
    },
  );

  it('of no stated length is refused as it passes the limit', async () => {
    const request = httpRequest(`${stack.api.url}/api/v1/workspaces/acme`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}` },
    });
    request.write(' '.repeat(256 * 1024 + 1));
    const [response] = await once(request, 'response');
    expect(await json(response)).toMatchObject({ status: 413, code: 'PAYLOAD_TOO_LARGE' });
    request.destroy();
  });

  it.each(routesWithBodies)(
    'of nothing but nesting is refused quickly by %s %s',
    async (method, path, limit) => {
      const startedAt = performance.now();
      const answer = await call(method, path, { workspace, body: '['.repeat(Math.min(limit, 1024 * 1024)) });
      expectProblem(answer, 400, 'VALIDATION_FAILED');
      expect(answer.body.detail).toContain('nested deeper than 128');
      expect(performance.now() - startedAt).toBeLessThan(2000);
    },
  );
});

describe('a URL', () => {
  const cursorOf = (place: unknown) => Buffer.from(JSON.stringify(place)).toString('base64url');

  it.each([
    ['/workspaces/%zz', 'path'],
    ['/workspaces/%ED%A0%80', 'path'],
    [`/workspaces/${'a'.repeat(256)}`, 'id'],
    ['/endpoints/a%00', 'id'],
    ['/event-types/a%20b', 'name'],
    ['/deliveries?orderingKey=%00', 'orderingKey'],
    ['/deliveries?status=lost', 'status'],
    ['/deliveries?since=yesterday', 'since'],
    ['/deliveries?type=a&type=b', 'type'],
    ['/deliveries?limit=251', 'limit'],
    ['/deliveries?limit=1.5', 'limit'],
    ['/deliveries?cursor=nonsense', 'cursor'],
    [`/deliveries?cursor=${cursorOf([1, 1, '\0'])}`, 'cursor'],
    [`/endpoints?cursor=${cursorOf([9e15, 'a'])}`, 'cursor'],
    ['/rejected-events?reason=boredom', 'reason'],
  ])('such as %s is refused by name', async (path, field) =>
    expectInvalid(await call('GET', path, { workspace }), field),
  );

  it('that is no route gets a problem document', async () => {
    expectProblem(await call('GET', '/nothing'), 404, 'ROUTE_NOT_FOUND');
    expectProblem(await call('POST', '/policies', { body: '{' }), 404, 'ROUTE_NOT_FOUND');
  });

  it('with a raw space gets a problem document', async () => {
    const socket = connect(Number(new URL(stack.api.url).port), '127.0.0.1');
    socket.write('GET /api/v1/workspaces/a b HTTP/1.1\r\nhost: localhost\r\n\r\n');
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*application\/problem\+json.*VALIDATION_FAILED/s);
  });
});

it('quotes no header, query or payload in errors or in its log', async () => {
  const marker = 'MARKER-7f3a';
  const endpoint = { url: `http://127.0.0.1/?token=${marker}`, description: marker, headers: { a: marker } };
  const post = (path: string, body: unknown) => call('POST', `${path}?q=${marker}`, { workspace, body });
  await ok('POST', '/endpoints', { workspace, body: endpoint });
  // PostgreSQL quotes the whole row when it breaks a constraint.
  await stack.sql('alter table hookrail.endpoints add check (false) not valid');

  const answers = await Promise.all([
    post('/endpoints', endpoint),
    post('/endpoints', { ...endpoint, headers: { [`Authorization: ${marker}`]: '' } }),
    post('/endpoints', { ...endpoint, headers: { a: `${marker}\n` } }),
    post('/endpoints', { ...endpoint, url: marker, secret: `whsec_${marker}!` }),
    post('/endpoints', `{"a":${marker}}`),
    post('/events', `{"data":${marker}}`),
    post('/nothing', marker),
    call('GET', `/%zz?q=${marker}`),
    call('GET', '/endpoints', { key: marker }),
    call('GET', '/endpoints', { workspace: marker }),
  ]);

  expectProblem(answers[0], 500, 'INTERNAL_ERROR');
  await until('the fault to be logged', () => stack.output().includes('A request failed'));
  expect(answers.map((answer) => answer.text).join() + stack.output()).not.toContain('MARKER');
});
