import { Webhook } from 'standardwebhooks';
import { describe, expect, it } from 'vitest';
import { letTimePass, lifecycle, tablesHolding } from '../support/lifecycle.js';
import { startOAuth2Server } from '../support/oauth2-server.js';
import type { Reply } from '../support/receiver.js';
import { sharedStack } from '../support/shared-stack.js';
import { unique } from '../support/stack.js';
import { until } from '../support/until.js';

const stack = await sharedStack();
const { patch, act } = lifecycle(stack);
const policy = { waits: [], timeout: '60s' };

const deliver = async (endpoint, status = 'SUCCEEDED') =>
  stack.delivery(endpoint, await stack.publish(endpoint), status);

async function deliverMany(endpoint, count, status = 'SUCCEEDED') {
  for (const id of await stack.publishMany(endpoint, count)) await stack.delivery(endpoint, id, status);
}

const grant = ({ response }) => response.end(JSON.stringify({ access_token: unique('token') }));

/** For what a real token server will not do on request. */
async function withTokenServer(tokenReply: Reply, options = {}) {
  const tokens = await stack.receiver(tokenReply);
  const auth = {
    type: 'oauth2',
    tokenUrl: tokens.url,
    clientId: 'id',
    clientSecret: unique('s3/cret+'),
    audience: 'a b',
  };
  return { tokens, auth, endpoint: await stack.endpoint({ policy, auth, ...options }) };
}

describe.concurrent('with a real OAuth2 server', () => {
  it.for([{ clientId: 'basic' }, { clientId: 'post', clientAuthentication: 'body' }])(
    'one token serves concurrent and later deliveries of the client $clientId',
    async (client) => {
      const { auth, guard, issued } = await startOAuth2Server();
      const endpoint = await stack.endpoint({
        policy,
        reply: guard,
        auth: { ...auth, ...client, scope: 'hooks:write' },
      });

      await deliverMany(endpoint, 20);
      await patch(endpoint, await lifecycle(stack).read(endpoint));
      await deliver(endpoint);

      expect(issued).toMatchObject([{ scope: 'hooks:write' }]);
      expect(endpoint.receiver.requests).toHaveLength(21);
    },
  );

  it('a revoked token is renewed within the attempt, each time', async () => {
    const { auth, guard, issued } = await startOAuth2Server();
    const endpoint = await stack.endpoint({ policy, reply: guard, auth });
    await deliver(endpoint);

    for (const count of [2, 3]) {
      await issued.at(-1)!.destroy();
      await deliverMany(endpoint, 5);
      expect(issued).toHaveLength(count);
    }
    expect(endpoint.receiver.requests.filter(({ attempt }) => attempt !== 1)).toEqual([]);
  });

  it('a token is not used past its life', async () => {
    const { auth, issued } = await startOAuth2Server(1);
    const endpoint = await stack.endpoint({ policy, auth });
    await deliver(endpoint);
    await letTimePass(1000);
    await deliver(endpoint);

    expect(issued).toHaveLength(2);
  });

  it('a wrong secret is a failed attempt, and the right one mends it', async () => {
    const { auth, guard } = await startOAuth2Server();
    const endpoint = await stack.endpoint({ policy, reply: guard, auth: { ...auth, clientSecret: 'wrong' } });

    expect((await deliver(endpoint, 'FAILED')).attempts).toMatchObject([
      {
        errorCode: 'TOKEN_ERROR',
        errorMessage: 'The token server answered 401 (invalid_client: client authentication failed)',
        responseStatus: null,
      },
    ]);
    expect(endpoint.receiver.requests).toEqual([]);
    await patch(endpoint, { auth });
    await deliver(endpoint);
  });
});

describe.concurrent('a token', () => {
  it('is not renewed over and over for a receiver that always answers 401', async () => {
    const { endpoint, tokens } = await withTokenServer(grant, { reply: 401 });
    const from = Date.now();
    const { attempts } = await deliver(endpoint, 'FAILED');
    expect(attempts).toMatchObject([{ errorCode: 'HTTP_STATUS', responseStatus: 401 }]);
    expect(endpoint.receiver.requests).toHaveLength(2);

    await deliverMany(endpoint, 20, 'FAILED');
    expect(tokens.requests.length).toBeLessThanOrEqual(2 + (Date.now() - from) / 30_000);
    expect(tokens.requests[0]!.body.toString()).toBe('grant_type=client_credentials&audience=a+b');
  });

  it('is masked where the receiver echoes it, and so is the one before', async () => {
    const { endpoint } = await withTokenServer(grant);
    const seen = () => endpoint.receiver.requests.map(({ headers }) => headers.authorization!);
    endpoint.receiver.reply = ({ response }) => response.writeHead(401).end(seen().join());

    expect((await deliver(endpoint, 'FAILED')).attempts[0].responseBody).toBe(
      'Bearer ********,Bearer ********',
    );
    expect(stack.output()).not.toContain(seen()[1]!.slice(7));
  });

  it("fails with the token server's reason, less the secret", async () => {
    const { endpoint, tokens, auth } = await withTokenServer(200);
    tokens.reply = ({ response, headers }) =>
      response.writeHead(400).end(
        JSON.stringify({
          error: encodeURIComponent(auth.clientSecret),
          error_description: headers.authorization,
        }),
      );

    expect((await deliver(endpoint, 'FAILED')).attempts[0].errorMessage).toBe(
      'The token server answered 400 (********: Basic ********)',
    );
    expect(await tablesHolding(stack, auth.clientSecret)).toEqual([]);
  });

  it.for<[string, Reply, string?]>([
    ['answered 410', 410],
    ['redirects are not followed', ({ response }) => response.writeHead(307, { location: '/x' }).end()],
    ['without a usable access_token', ({ response }) => response.end('<html>')],
    ['without a usable access_token', ({ response }) => response.end('{"access_token":"a\\r\\nb: c"}')],
    ['with over 64 KiB', ({ response }) => response.write(Buffer.alloc(1_000_000))],
    ['The token request failed: The connection was closed', ({ response }) => response.destroy()],
    ['The token request failed: No answer within the timeout of 1s', 'never', '1s'],
  ])('fails the attempt with "%s"', async ([reason, reply, timeout = '60s']) => {
    const { endpoint } = await withTokenServer(reply, { policy: { waits: [], timeout } });

    expect((await deliver(endpoint, 'FAILED')).attempts).toMatchObject([
      { errorCode: 'TOKEN_ERROR', errorMessage: expect.stringContaining(reason), responseStatus: null },
    ]);
  });

  it('is asked for once a second while that fails, and the backlog waits', async () => {
    const { endpoint, tokens } = await withTokenServer(503, { maxInFlight: 1 });
    await deliverMany(endpoint, 3, 'FAILED');

    expect(tokens.requests).toHaveLength(3);
    expect(tokens.requests[2]!.at - tokens.requests[0]!.at).toBeGreaterThan(1900);
  });

  it('that never comes after a 401 ends the attempt at its timeout', async () => {
    const { endpoint, tokens } = await withTokenServer(200, {
      reply: 401,
      policy: { waits: [], timeout: '10s' },
    });
    tokens.reply = (request) => tokens.requests.length === 1 && grant(request);

    expect((await deliver(endpoint, 'FAILED')).attempts).toMatchObject([{ errorCode: 'TOKEN_ERROR' }]);
  });
});

describe.concurrent('after a slow token request', () => {
  async function whileWaiting(change, options = {}, count = 1) {
    const { endpoint, tokens } = await withTokenServer('never', options);
    const [eventId] = await stack.publishMany(endpoint, count);
    const [asked] = await tokens.waitForCount(1);
    const changed = await change(endpoint);
    await letTimePass(1100);
    const grantedAt = Date.now();
    grant(asked!);
    return { endpoint, tokens, changed, grantedAt, eventId: eventId! };
  }

  it('a pause holds, and no attempt is spent', async () => {
    const { endpoint, tokens, eventId } = await whileWaiting((it) => patch(it, { status: 'PAUSED' }));
    await stack.delivery(endpoint, eventId, 'PENDING');
    expect(endpoint.receiver.requests).toEqual([]);

    await patch(endpoint, { status: 'ACTIVE' });
    expect((await stack.delivery(endpoint, eventId, 'SUCCEEDED')).attempts).toHaveLength(1);
    expect(tokens.requests).toHaveLength(1);
  });

  it('a deletion holds', async () => {
    const { endpoint } = await whileWaiting((it) => stack.ok('DELETE', `/endpoints/${it.id}`, it));
    await letTimePass(1000);

    expect(endpoint.receiver.requests).toEqual([]);
  });

  it('a new secret signs', async () => {
    const { endpoint, changed, eventId } = await whileWaiting((it) => act(it, 'regenerate-secret', {}));
    const { body, headers } = await endpoint.receiver.waitFor(eventId);

    expect(() => new Webhook(changed.body.secret).verify(body, headers)).not.toThrow();
  });

  it('the deliveries that waited keep to the rate limit', async () => {
    const { endpoint, grantedAt } = await whileWaiting(() => {}, { rateLimit: 5 }, 6);
    const requests = await endpoint.receiver.waitForCount(6);

    expect(requests[5]!.at - grantedAt).toBeGreaterThan(900);
  });
});

it.for([
  ['is repeated', {}, 'SUCCEEDED', 2],
  ['is not repeated after a pause', { status: 'PAUSED' }, 'FAILED', 1],
] as const)('a request that gets a slow 401 %s', async ([, changes, status, count]) => {
  const { endpoint, tokens } = await withTokenServer(grant, { reply: 'never' });
  const eventId = await stack.publish(endpoint);
  const { response } = await until('the request', () => endpoint.receiver.requests[0]);
  if ('status' in changes) await patch(endpoint, changes);
  await letTimePass(1100);
  endpoint.receiver.reply = 200;
  response.writeHead(401).end();

  expect((await stack.delivery(endpoint, eventId, status)).attempts).toHaveLength(1);
  expect([endpoint.receiver.requests.length, tokens.requests.length]).toEqual([count, count]);
});
