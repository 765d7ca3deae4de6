import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { listRoutes, type Route } from '../../apps/admin-api/src/routes.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { createKey, createOperatorKey, expectProblem } from './expectations.js';

const stack = await sharedStack({ settings: { HOOKRAIL_API_RATE_LIMIT: '10000' } });
const { call, ok } = stack;
const routes = listRoutes();
const routesFor = (...levels: Route['access'][]) => routes.filter(({ access }) => levels.includes(access));

/** A workspace with one of each thing. Its `ids` are under the path that each kind has. */
async function newCustomer() {
  const endpoint = await stack.endpoint();
  const { workspace } = endpoint;
  const eventId = await stack.publish(endpoint);
  const delivery = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
  const ids: Record<string, string> = {
    endpoints: endpoint.id,
    deliveries: delivery.id,
    events: eventId,
    jobs: (await ok('POST', `/endpoints/${endpoint.id}/recover`, { workspace })).id,
    'event-types': TYPE,
  };
  const [key, readKey] = [
    await createKey(stack, workspace),
    await createKey(stack, workspace, 'webhooks:read'),
  ];
  return { workspace, ids, key, readKey };
}

const [owner, stranger] = await Promise.all([newCustomer(), newCustomer()]);

function pathTo({ path }: Route, { ids } = owner) {
  return path.replace(/([\w-]+)\/\{\w+\}/g, (_, kind: string) => {
    if (!ids[kind]) throw new Error(`Give newCustomer an id for ${kind}`);
    return `${kind}/${ids[kind]}`;
  });
}

const { url } = await stack.receiver();
const bodies: Record<string, object> = {
  'POST /endpoints': { url },
  'PATCH /endpoints/{id}': { description: 'New' },
};
const bodyFor = ({ method, path }: Route) => bodies[`${method} ${path}`];

/** All that the owner could notice of a change. */
const ownerState = async () => [
  await stack.sql('select * from hookrail.endpoints where workspace_id = $1', [owner.workspace]),
  await ok('GET', '/deliveries', { key: owner.key }),
];
const untouched = await ownerState();

const document: any = await (await fetch(`${stack.api.url}/api/v1/openapi.json`)).json();
const ajv = formats.default(new Ajv2020({ strict: false }));

it("opens to workspace keys only the paths of a workspace's own things, and the catalog to read", () => {
  const roots = (access: Route['access']) => new Set(routesFor(access).map(({ path }) => path.split('/')[1]));
  expect(roots('workspace')).toEqual(new Set(['endpoints', 'deliveries', 'events', 'jobs']));
  expect(roots('any-key')).toEqual(new Set(['event-types', 'me']));
  expect(routesFor('any-key').filter(({ method }) => method !== 'GET')).toEqual([]);
  expect(routes).toContainEqual({ method: 'POST', path: '/events', access: 'operator', isIdempotent: true });
});

const unknownKeys = ['hrk_', 'hro_'].map((prefix) => prefix + 'a'.repeat(43));

it.each(routes)('$method $path checks the key before all else', async ({ method, path }) => {
  const { workspace } = owner;
  const body = method === 'GET' ? undefined : '{';
  for (const key of ['', 'wrong', `${stack.env.HOOKRAIL_OPERATOR_KEY}0`, ...unknownKeys]) {
    const headers = { authorization: key && `Bearer ${key}` };
    const answer = await call(method, path.replace(/\{\w+\}/g, 'a'), { workspace, body, headers });
    expectProblem(answer, 401, 'API_KEY_INVALID');
    expect(answer.headers.get('www-authenticate')).toBe('Bearer');
  }
});

it.each(routesFor('operator'))('$method $path refuses a workspace key', async ({ method, path }) => {
  const answer = await call(method, path.replace(/\{\w+\}/g, owner.workspace), { key: owner.key });
  expectProblem(answer, 403, 'API_KEY_SCOPE_REQUIRED');
});

const scopeAllows: Record<string, (route: Route) => boolean> = {
  publish: ({ method, path }) => method === 'POST' && path === '/events',
  read: ({ method, path }) => method === 'GET' || (method === 'POST' && path.endsWith('/portal-sessions')),
  all: () => true,
};

describe.each(Object.entries(scopeAllows))('an operator key with the scope %s', async (scope, allows) => {
  const { key } = await createOperatorKey(stack, scope);

  it.each(routes)('$method $path', async (route) => {
    const { method, path } = route;
    // With no such ids and a broken body, a call that is let in changes nothing.
    const options = { workspace: owner.workspace, body: method === 'GET' ? undefined : '{' };
    const send = (key?: string) => call(method, path.replace(/\{\w+\}/g, 'none'), { ...options, key });
    if (allows(route)) expect((await send(key)).status).toBe((await send()).status);
    else expectProblem(await send(key), 403, 'API_KEY_SCOPE_REQUIRED');
  });
});

describe.each(routesFor('workspace', 'any-key'))('$method $path', (route) => {
  const { method, path, access } = route;
  const body = bodyFor(route);

  it('serves its own workspace, as the OpenAPI document says', async () => {
    const customer = method === 'GET' ? owner : await newCustomer();
    const answer = await call(method, pathTo(route, customer), { key: customer.key, body });
    expect(answer.status).toBeLessThan(300);
    if (method !== 'GET') {
      expect((await ok('GET', `/audit-log?workspace=${customer.workspace}`)).data[0]).toMatchObject({
        actor: { type: 'workspaceKey' },
        operation: document.paths[`/api/v1${path}`][method.toLowerCase()].operationId,
        fields: Object.keys(body ?? {}),
        confirmed: true,
      });
    }

    const { content } = document.paths[`/api/v1${path}`][method.toLowerCase()].responses[answer.status];
    const schema = content && { ...content['application/json'].schema, components: document.components };
    expect(schema ? ajv.validate(schema, answer.body) : answer.text === '', ajv.errorsText()).toBe(true);
  });

  it(method === 'GET' ? 'serves a read-only key' : 'refuses a read-only key', async () => {
    const answer = await call(method, pathTo(route), { key: owner.readKey, body });
    if (method === 'GET') expect(answer.status).toBe(200);
    else expectProblem(answer, 403, 'API_KEY_SCOPE_REQUIRED');
    expect(await ownerState()).toEqual(untouched);
  });

  it('refuses a key that names another workspace', async () => {
    const answer = await call(method, pathTo(route), { key: stranger.key, workspace: owner.workspace, body });
    expectProblem(answer, 403, 'API_KEY_SCOPE_REQUIRED', 'Hookrail-Workspace');
  });

  if (access !== 'workspace') return;

  it("knows nothing of another workspace's things", async () => {
    const { endpoints, events } = owner.ids;
    const queries = method === 'GET' ? ['', `?endpointId=${endpoints}`, `?eventId=${events}`] : [''];
    for (const caller of [{ key: stranger.key }, { workspace: stranger.workspace }]) {
      for (const query of queries) {
        const answer = await call(method, pathTo(route) + query, { ...caller, body });
        if (path.includes('{')) {
          const missing = await call(method, path.replace(/\{\w+\}/g, 'none'), { ...caller, body });
          expect([answer.status, answer.text]).toEqual([404, missing.text]);
        } else expect(answer.status).toBeLessThan(300);
        for (const id of [endpoints, events, owner.ids.deliveries]) expect(answer.text).not.toContain(id);
      }
    }
    expect(await ownerState()).toEqual(untouched);
  });
});
