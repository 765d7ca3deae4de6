import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { createAdapter } from '../../apps/admin-api/src/http/adapter.js';
import { statusByCode, type ProblemCode } from '../../apps/admin-api/src/problems/problem.js';
import { apiClient } from '../support/api-client.js';
import { sharedStack } from '../support/shared-stack.js';
import { unique, type EndpointOptions } from '../support/stack.js';
import { until } from '../support/until.js';
import { createKey, expectProblem, type Answer } from './expectations.js';
import { holdWorkspace } from './held-locks.js';

const stack = await sharedStack({ dispatchers: 0 });
const { call, ok } = stack;
const [strictApi, dispatcher] = await Promise.all([
  stack.start(['api'], { HOOKRAIL_BODY_RETENTION: '1s', HOOKRAIL_API_RATE_LIMIT: '1' }),
  // Housekeeping would finish the erasing that one row needs under way.
  stack.start(['dispatcher', '--roles', 'router,sender']),
]);
await Promise.all([strictApi.ready(), dispatcher.ready()]);
const strict = apiClient(() => strictApi.url, stack.env.HOOKRAIL_OPERATOR_KEY);
const workspace = await stack.workspace();
const { url } = await stack.receiver();

const createEndpoint = (fields: object, options?: object) =>
  call('POST', '/endpoints', { workspace, body: { url, ...fields }, ...options });

async function delivery(options?: EndpointOptions, status = 'SUCCEEDED') {
  const endpoint = await stack.endpoint(options);
  const { workspace } = endpoint;
  const { id } = await stack.delivery(endpoint, await stack.publish(endpoint), status);
  return {
    path: `/deliveries/${id}`,
    endpointPath: `/endpoints/${endpoint.id}`,
    workspace,
    resend: (api = { call }) => api.call('POST', `/deliveries/${id}/resend`, { workspace }),
  };
}

async function rejectedPath() {
  const eventId = await stack.publish({ workspace }, { type: 'unheard.of' });
  const find = async () => (await ok('GET', `/rejected-events?eventId=${eventId}`)).data[0];
  return `/rejected-events/${(await until('the rejection', find)).id}`;
}

/** The API waits two minutes for a request, so this is its server with a shorter wait. */
async function sendHalfARequest(): Promise<Answer> {
  const fastify = createAdapter().getInstance();
  onTestFinished(() => fastify.close());
  Object.assign(fastify.server, { requestTimeout: 50, headersTimeout: 50, connectionsCheckingInterval: 20 });
  const { port } = new URL(await fastify.listen({ host: '127.0.0.1', port: 0 }));
  const socket = connect(Number(port), '127.0.0.1');
  await once(socket, 'connect');
  socket.write('GET /api/v1/policies HTTP/1.1\r\n');

  const [head = '', body = ''] = (await text(socket)).split('\r\n\r\n');
  const [statusLine = '', ...lines] = head.split('\r\n');
  const headers = new Headers(lines.map((line) => line.split(': ') as [string, string]));
  return { status: Number(statusLine.split(' ')[1]), headers, text: body, body: JSON.parse(body) };
}

const rows: Record<ProblemCode, [status: number, provoke: () => Promise<Answer>]> = {
  VALIDATION_FAILED: [400, () => createEndpoint({ url: 7 })],
  WEBHOOK_URL_FORBIDDEN: [400, () => createEndpoint({ url: 'ftp://127.0.0.1/' })],
  WEBHOOK_EVENT_TYPE_INVALID: [400, () => createEndpoint({ eventTypes: ['unheard.of'] })],
  WEBHOOK_HEADER_INVALID: [400, () => createEndpoint({ headers: { 'webhook-id': '1' } })],
  WEBHOOK_DELIVERY_IS_TEST: [
    400,
    async () => {
      const { id, workspace } = await stack.endpoint();
      const test = await ok('POST', `/endpoints/${id}/test`, { workspace });
      return call('POST', `/deliveries/${test.id}/resend`, { workspace });
    },
  ],
  WEBHOOK_RESEND_LIMIT_REACHED: [400, async () => (await delivery({ policy: { maxResends: 0 } })).resend()],

  API_KEY_INVALID: [401, () => call('GET', '/endpoints', { key: `hrk_${'a'.repeat(43)}` })],
  API_KEY_SCOPE_REQUIRED: [
    403,
    async () => createEndpoint({}, { key: await createKey(stack, workspace, 'webhooks:read') }),
  ],

  ROUTE_NOT_FOUND: [404, () => call('GET', '/nothing')],
  API_KEY_NOT_FOUND: [404, () => call('DELETE', `/workspaces/${workspace}/api-keys/none`)],
  PORTAL_SESSION_NOT_FOUND: [404, () => call('DELETE', `/workspaces/${workspace}/portal-sessions/none`)],
  EVENT_NOT_FOUND: [404, () => call('GET', '/events/none', { workspace })],
  EVENT_TYPE_NOT_FOUND: [404, () => call('GET', '/event-types/none')],
  JOB_NOT_FOUND: [404, () => call('GET', '/jobs/none', { workspace })],
  POLICY_NOT_FOUND: [404, () => call('GET', '/policies/none')],
  REJECTED_EVENT_NOT_FOUND: [404, () => call('GET', '/rejected-events/none')],
  SOURCE_NOT_FOUND: [404, () => call('GET', '/sources/none')],
  WORKSPACE_NOT_FOUND: [
    404,
    () => call('POST', '/workspaces/none/api-keys', { body: { scopes: ['webhooks:read'] } }),
  ],
  WEBHOOK_DELIVERY_NOT_FOUND: [404, () => call('GET', '/deliveries/none', { workspace })],
  WEBHOOK_ENDPOINT_NOT_FOUND: [
    404,
    async () => {
      const { endpointPath, workspace, resend } = await delivery();
      await ok('DELETE', endpointPath, { workspace });
      return resend();
    },
  ],

  REQUEST_TIMEOUT: [408, sendHalfARequest],

  IDEMPOTENCY_KEY_IN_USE: [
    409,
    async () => {
      const options = { headers: { 'idempotency-key': unique('k') } };
      const held = await holdWorkspace(stack, workspace);
      const first = createEndpoint({}, options);
      await held.waitForRequest();
      const twin = await createEndpoint({}, options);
      await held.release();
      expect((await first).status).toBe(201);
      return twin;
    },
  ],
  JOB_LIMIT_REACHED: [
    409,
    async () => {
      const { id, workspace } = await stack.endpoint();
      const recover = () => call('POST', `/endpoints/${id}/recover`, { workspace });
      await Promise.all(Array.from({ length: 10 }, recover));
      return recover();
    },
  ],
  SIGNATURE_PROFILE_NOT_FOUND: [404, () => call('GET', '/signature-profiles/none')],
  SIGNATURE_PROFILE_IN_USE: [
    409,
    async () => {
      await call('PUT', '/signature-profiles/used', { body: { header: 'x-signature' } });
      await stack.endpoint({ signatureProfile: 'used' });
      return call('DELETE', '/signature-profiles/used');
    },
  ],
  POLICY_BUILT_IN: [409, () => call('PUT', '/policies/standard')],
  REJECTED_EVENT_UNUSABLE: [409, async () => call('POST', `${await rejectedPath()}/replay`)],
  REJECTED_EVENT_BODY_EXPIRED: [
    409,
    async () => {
      const path = await rejectedPath();
      await until('the body to expire', async () => (await strict.ok('GET', path)).body === null);
      return strict.call('POST', `${path}/replay`);
    },
  ],
  WORKSPACE_BEING_ERASED: [
    409,
    async () => {
      const id = await stack.workspace();
      await stack.sql(
        'update hookrail.workspaces set deleted_at = now(), is_being_erased = true where id = $1',
        [id],
      );
      return call('PUT', `/workspaces/${id}`, { body: { name: 'Too soon' } });
    },
  ],
  WEBHOOK_ENDPOINT_LIMIT_REACHED: [
    409,
    async () => createEndpoint({}, { workspace: await stack.workspace({ endpointLimit: 0 }) }),
  ],
  WEBHOOK_ENDPOINT_NOT_ACTIVE: [
    409,
    async () => {
      const { endpointPath, workspace, resend } = await delivery();
      await ok('PATCH', endpointPath, { workspace, body: { status: 'PAUSED' } });
      return resend();
    },
  ],
  WEBHOOK_DELIVERY_BODY_EXPIRED: [
    409,
    async () => {
      const { path, workspace, resend } = await delivery();
      await until(
        'the body to expire',
        async () => (await strict.ok('GET', path, { workspace })).requestBody === null,
      );
      return resend(strict);
    },
  ],
  WEBHOOK_DELIVERY_IN_PROGRESS: [409, async () => (await delivery({ reply: 500 }, 'RETRYING')).resend()],

  PAYLOAD_TOO_LARGE: [413, () => createEndpoint({ description: 'a'.repeat(300_000) })],
  IDEMPOTENCY_KEY_REUSED: [
    422,
    async () => {
      const options = { headers: { 'idempotency-key': unique('k') } };
      await createEndpoint({}, options);
      return createEndpoint({ description: 'Another' }, options);
    },
  ],
  RATE_LIMITED: [
    429,
    async () => {
      const key = await createKey(stack, workspace);
      return until('a refusal', () =>
        strict.call('GET', '/endpoints', { key }).then((answer) => answer.status !== 200 && answer),
      ) as Promise<Answer>;
    },
  ],
  HEADERS_TOO_LARGE: [431, () => call('GET', '/policies', { headers: { cookie: 'a'.repeat(20_000) } })],

  INTERNAL_ERROR: [
    500,
    async () => {
      const { id, workspace } = await stack.endpoint();
      await stack.sql(`update hookrail.endpoints set credentials = 'damaged' where id = $1`, [id]);
      return call('GET', `/endpoints/${id}`, { workspace });
    },
  ],
  SERVICE_UNAVAILABLE: [
    503,
    async () => {
      await stack.sql('alter table hookrail.api_keys rename to away');
      onTestFinished(async () => {
        await stack.sql('alter table hookrail.away rename to api_keys');
      });
      return call('GET', `/workspaces/${workspace}/api-keys`);
    },
  ],
};

it('has a row for every code', () => {
  expect(Object.keys(rows).sort()).toEqual(Object.keys(statusByCode).sort());
});

it.each(Object.entries(rows))('answers %s', async (code, [status, provoke]) => {
  expectProblem(await provoke(), status, code);
});
