import { describe, expect, it } from 'vitest';
import { apiClient } from '../support/api-client.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';
import { createKey, expectInvalid, expectProblem, readAll } from './expectations.js';

const RATE_LIMIT = 5;

const stack = await sharedStack({ dispatchers: 0 });
const { call, ok } = stack;
const limitedApi = await stack.start(['api'], { HOOKRAIL_API_RATE_LIMIT: String(RATE_LIMIT) });
await limitedApi.ready();
const limited = apiClient(() => limitedApi.url, stack.env.HOOKRAIL_OPERATOR_KEY);
const { url } = await stack.receiver();

describe('a workspace key', () => {
  it('is shown once, and stored hashed', async () => {
    const workspace = await stack.workspace();
    const path = `/workspaces/${workspace}/api-keys`;
    const { status, body } = await call('POST', path, {
      body: { scopes: ['webhooks:read'], description: 'CI' },
    });
    const { key, ...shown } = body;
    await createKey(stack, workspace);

    expect(status).toBe(201);
    expect(shown).toMatchObject({
      scopes: ['webhooks:read'],
      description: 'CI',
      lastCharacters: key.slice(-4),
    });
    expect(await readAll(stack, path, 1)).toEqual([expect.anything(), shown]);
    expect(JSON.stringify(await stack.sql('select * from hookrail.api_keys'))).not.toContain(
      key.slice(4, -4),
    );
  });

  it.each([
    [{}, 'scopes'],
    [{ scopes: [] }, 'scopes'],
    [{ scopes: ['root'] }, 'scopes[0]'],
  ])('is refused for %j', async (body, field) => {
    expectInvalid(await call('POST', `/workspaces/${await stack.workspace()}/api-keys`, { body }), field);
  });

  it('acts in its own workspace, which it need not name', async () => {
    const workspace = await stack.workspace();
    const key = await createKey(stack, workspace);
    const { id } = await ok('POST', '/endpoints', { key, body: { url } });

    expect((await ok('GET', '/endpoints', { key, workspace })).data).toMatchObject([{ id }]);
    expect((await ok('GET', '/endpoints', { workspace })).data).toMatchObject([{ id }]);
  });

  it("cannot set or clear an endpoint's policy, and may send it back unchanged", async () => {
    const workspace = await stack.workspace();
    const key = await createKey(stack, workspace);
    const { id } = await ok('POST', '/endpoints', { workspace, body: { url, policy: 'patient' } });
    const path = `/endpoints/${id}`;

    for (const answer of [
      await call('POST', '/endpoints', { key, body: { url, policy: 'rapid' } }),
      await call('PATCH', path, { key, body: { policy: 'rapid' } }),
      await call('PATCH', path, { key, body: { policy: null } }),
    ]) {
      expectProblem(answer, 403, 'API_KEY_SCOPE_REQUIRED', 'policy');
    }
    const body = await ok('GET', path, { key });
    expect(await ok('PATCH', path, { key, body })).toMatchObject({ policy: 'patient' });
  });

  it('cannot read metrics', async () => {
    const headers = { authorization: `Bearer ${await createKey(stack, await stack.workspace())}` };
    expect((await fetch(`${stack.api.url}/metrics`, { headers })).status).toBe(403);
  });

  it('stops at once in every process when it is revoked, through its own workspace alone', async () => {
    const [workspace, other] = [await stack.workspace(), await stack.workspace()];
    const { id, key } = await ok('POST', `/workspaces/${workspace}/api-keys`, {
      body: { scopes: ['webhooks:read'] },
    });
    expectProblem(await call('DELETE', `/workspaces/${other}/api-keys/${id}`), 404, 'API_KEY_NOT_FOUND');
    await limited.ok('GET', '/endpoints', { key });

    expect((await call('DELETE', `/workspaces/${workspace}/api-keys/${id}`)).status).toBe(204);
    expectProblem(await limited.call('GET', '/endpoints', { key }), 401, 'API_KEY_INVALID');
  });

  it('does not come back with the id of its deleted workspace', async () => {
    const workspace = await stack.workspace();
    const key = await createKey(stack, workspace);
    await ok('DELETE', `/workspaces/${workspace}`);
    await ok('PUT', `/workspaces/${workspace}`, { body: { name: 'Another customer' } });
    expectProblem(await call('GET', '/endpoints', { key }), 401, 'API_KEY_INVALID');
  });
});

it("limits the rate of a workspace's keys together, and not its neighbour's or the operator's", async () => {
  const workspace = await stack.workspace();
  const keys = [await createKey(stack, workspace), await createKey(stack, workspace)];
  const neighbour = await createKey(stack, await stack.workspace());
  const burst = (count: number, options: (index: number) => object) =>
    Promise.all(Array.from({ length: count }, (_, at) => limited.call('GET', '/endpoints', options(at))));

  const startedAt = performance.now();
  const answers = await burst(60, (at) => ({ key: keys[at % 2] }));
  const windows = Math.ceil((performance.now() - startedAt) / 1000);
  const others = [
    ...(await burst(RATE_LIMIT, () => ({ key: neighbour }))),
    ...(await burst(30, () => ({ workspace }))),
  ];

  const refused = answers.filter(({ status }) => status !== 200);
  expect(answers.length - refused.length).toBeGreaterThanOrEqual(RATE_LIMIT);
  expect(answers.length - refused.length).toBeLessThanOrEqual(RATE_LIMIT * windows);
  for (const answer of refused) {
    expectProblem(answer, 429, 'RATE_LIMITED');
    expect(answer.headers.get('retry-after')).toBe('1');
  }
  expect(others.filter(({ status }) => status !== 200)).toEqual([]);
  await until(
    'the next window',
    async () => (await burst(1, () => ({ key: keys[0] })))[0]!.status === 200,
    3000,
  );
});
