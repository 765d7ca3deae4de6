import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, it } from 'vitest';
import { sharedStack } from '../support/shared-stack.js';

const stack = await sharedStack();
const oneAttempt = { waits: [], timeout: '1s' };

async function attemptWith(options, status) {
  const endpoint = await stack.endpoint({ policy: oneAttempt, ...options });
  const delivery = await stack.delivery(endpoint, await stack.publish(endpoint), status);
  expect(delivery.attempts).toHaveLength(1);
  return { endpoint, delivery, attempt: delivery.attempts[0], requests: endpoint.receiver.requests };
}

async function rawServer(onConnection) {
  const server = createServer((socket) => onConnection(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { server, host: `127.0.0.1:${(server.address() as { port: number }).port}` };
}

describe.concurrent("the receiver's answer", () => {
  it('is logged with its status, headers and body', async () => {
    const reply = ({ response }) => response.writeHead(201, { 'x-request-id': 'r-1' }).end('olá\0');
    const { delivery, attempt } = await attemptWith({ reply }, 'SUCCEEDED');

    expect(attempt).toMatchObject({
      number: 1,
      responseStatus: 201,
      responseHeaders: { 'x-request-id': 'r-1' },
      responseBody: 'olá\uFFFD',
      errorCode: null,
    });
    expect(delivery).toMatchObject({ attemptCount: 1, responseStatus: 201, nextAttemptAt: null });
  });

  it('is a success with 50 MB, of which only the excerpt is read', async () => {
    let sent = 0;
    async function reply({ response }) {
      const megabyte = Buffer.alloc(1_000_000, 'x');
      for (; sent < 50 && !response.destroyed; sent++)
        await new Promise((done) => response.write(megabyte, done));
      response.end();
    }
    const { attempt } = await attemptWith({ reply, policy: { waits: [] } }, 'SUCCEEDED');

    expect(attempt.responseBody).toBe('x'.repeat(4096));
    expect(sent).toBeLessThan(25);
  });

  it.for([
    [200, 'SUCCEEDED'],
    [500, 'FAILED'],
  ] as const)('is decided by its status %i when the body drips for ever', async ([status, ending]) => {
    let closed!: Promise<void>;
    function reply({ response }) {
      response.writeHead(status).write('.');
      const dripping = setInterval(() => response.write('.'), 200);
      closed = once(response, 'close').then(() => clearInterval(dripping));
    }
    const { attempt } = await attemptWith({ reply }, ending);

    expect(attempt).toMatchObject({ responseStatus: status, responseBody: expect.stringMatching(/^\.+$/) });
    await closed;
  });

  it('is a failure when it redirects, and the redirect is not followed', async () => {
    const reply = ({ url, response }) =>
      url === '/hook' ? response.writeHead(302, { location: '/ok' }).end() : 200;
    const { attempt, requests } = await attemptWith({ reply }, 'FAILED');

    expect(attempt).toMatchObject({ responseStatus: 302, errorCode: 'HTTP_STATUS' });
    expect(requests.map(({ url }) => url)).toEqual(['/hook']);
  });

  it('is a timeout when it never comes', async () => {
    const { attempt } = await attemptWith({ reply: 'never' }, 'FAILED');

    expect(attempt).toMatchObject({ responseStatus: null, errorCode: 'TIMEOUT' });
    expect(attempt.durationMs).toBeGreaterThan(950);
  });

  it.for(['writeContinue', 'writeProcessing'])(
    'is waited for past the interim one of %s',
    async (interim) => {
      const reply = ({ response }) => (response[interim](), 204);
      expect((await attemptWith({ reply }, 'SUCCEEDED')).attempt.responseStatus).toBe(204);
    },
  );

  it.for([
    [
      'not HTTP',
      'http',
      (socket) => socket.once('data', () => socket.end('hello\r\n\r\n')),
      'INVALID_RESPONSE',
    ],
    [
      'malformed after its length',
      'http',
      (socket) =>
        socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 2\r\nno colon\r\n\r\n')),
      'INVALID_RESPONSE',
    ],
    ['a reset', 'http', (socket) => socket.once('data', () => socket.resetAndDestroy()), 'CONNECTION_ERROR'],
    [
      'not TLS',
      'https',
      (socket) => socket.once('data', () => socket.write('HTTP/1.1 400 No\r\n\r\n')),
      'TLS_ERROR',
    ],
    ['a handshake that never ends', 'https', (socket) => socket.resume(), 'TIMEOUT'],
  ] as const)('is a failure with a reason when it is %s', async ([, scheme, serve, errorCode]) => {
    const closings: Promise<unknown>[] = [];
    const { host } = await rawServer((socket) => {
      closings.push(new Promise((closed) => socket.on('close', closed)));
      serve(socket);
    });
    const { attempt } = await attemptWith({ url: `${scheme}://${host}/` }, 'FAILED');

    expect(attempt).toMatchObject({ errorCode, errorMessage: expect.stringMatching(/\w+ \w+/) });
    expect(await Promise.all(closings)).toHaveLength(1);
  });

  it('is a failure with a reason when nothing listens', async () => {
    const { server, host } = await rawServer(() => {});
    server.close();
    const { attempt } = await attemptWith({ url: `http://${host}/` }, 'FAILED');

    expect(attempt.errorMessage).toBe('The connection was refused (ECONNREFUSED)');
  });

  it('is asked for once more, in the same attempt, when a kept-alive connection closes as it is reused', async () => {
    const used = new WeakSet();
    function reply({ response: { socket } }) {
      if (used.has(socket)) return socket.destroy();
      used.add(socket);
      return 200;
    }
    const { endpoint, requests } = await attemptWith({ reply }, 'SUCCEEDED');
    const second = await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');

    expect(second.attemptCount).toBe(1);
    expect(requests.slice(1).map(({ id, attempt }) => [id, attempt])).toEqual([
      [second.id, 1],
      [second.id, 1],
    ]);
  });

  it('has cookies and echoed secrets masked, everywhere', async () => {
    const headers = { AUTHORIZATION: 'Bearer tok/en+MARK1', 'X-Minha-Chave': 'chave "MARK2" & co' };
    const secret = `whsec_${Buffer.from('MARK3'.repeat(6)).toString('base64')}`;
    function reply({ headers: got, response }) {
      const echo = JSON.stringify(got);
      response
        .writeHead(500, { 'set-cookie': 'sid=MARK4xyz; HttpOnly', 'x-echo': got['x-minha-chave'] })
        .end(`${echo} ${encodeURIComponent(echo)} token tok\\/en+MARK1 sid MARK4xyz ${secret}`);
    }
    const { delivery, attempt, requests } = await attemptWith({ reply, headers, secret }, 'FAILED');

    expect(requests[0].headers.authorization).toBe(headers.AUTHORIZATION);
    expect(attempt.responseBody).toContain('"x-minha-chave":"********"');
    const stored = await stack.sql(
      'select a::text from hookrail.attempts a union all select b::text from hookrail.response_bodies b',
    );
    const everywhere = JSON.stringify([delivery, stored]) + stack.output();
    expect(everywhere).not.toMatch(/MARK\d/);
    expect(everywhere).not.toContain(secret.slice(6));
  });
});
