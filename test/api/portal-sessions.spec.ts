import { describe, expect, it } from 'vitest';
import { listRoutes } from '../../apps/admin-api/src/routes.js';
import { apiClient } from '../support/api-client.js';
import { createSession } from '../support/portal-session.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';
import { createKey, expectInvalid, expectProblem, readAll } from './expectations.js';

const stack = await sharedStack({ dispatchers: 0, settings: { HOOKRAIL_API_RATE_LIMIT: '10000' } });
const { call, ok } = stack;
const secondApi = await stack.start(['api'], {
  HOOKRAIL_API_RATE_LIMIT: '1',
  HOOKRAIL_PUBLIC_URL: 'https://Hooks.example.com/',
});
await secondApi.ready();
const second = apiClient(() => secondApi.url, stack.env.HOOKRAIL_OPERATOR_KEY);
const sessionsOf = (workspace: string) => `/workspaces/${workspace}/portal-sessions`;

describe('a portal session', () => {
  it('lasts an hour, is shown once, and is stored hashed', async () => {
    const workspace = await stack.workspace();
    const { url, token, ...shown } = await createSession(stack, workspace);
    await createSession(stack, workspace);

    expect(url).toBe(`${stack.api.url}/portal/#token=${token}`);
    expect(Date.parse(shown.expiresAt) - Date.parse(shown.createdAt)).toBe(3_600_000);
    expect(await readAll(stack, sessionsOf(workspace), 1)).toEqual([expect.anything(), shown]);
    const stored = JSON.stringify(await stack.sql('select * from hookrail.portal_sessions'));
    expect(stored).not.toContain(token.slice(4));
  });

  it('has its link at HOOKRAIL_PUBLIC_URL', async () => {
    const { url, token } = await createSession(second, await stack.workspace());
    expect(url).toBe(`https://hooks.example.com/portal/#token=${token}`);
  });

  it.each([
    [{}, 'scopes'],
    [{ scopes: [] }, 'scopes'],
    [{ scopes: ['root'] }, 'scopes[0]'],
    [{ scopes: ['webhooks:read'], expiresIn: '2d' }, 'expiresIn'],
    [{ scopes: ['webhooks:read'], expiresIn: 3600 }, 'expiresIn'],
  ])('is refused for %j', async (body, field) => {
    expectInvalid(await call('POST', sessionsOf(await stack.workspace()), { body }), field);
  });

  it('stays inside its workspace and scopes', async () => {
    const [own, other] = [await stack.endpoint(), await stack.endpoint()];
    const { workspace } = own;
    const { token: key } = await createSession(stack, workspace);
    const { token: readKey } = await createSession(stack, workspace, { scopes: ['webhooks:read'] });

    await ok('PATCH', `/endpoints/${own.id}`, { key, body: { description: 'Mine' } });
    expect((await ok('GET', '/endpoints', { key: readKey })).data).toMatchObject([{ description: 'Mine' }]);
    expectProblem(await call('GET', `/endpoints/${other.id}`, { key }), 404, 'WEBHOOK_ENDPOINT_NOT_FOUND');
    expect((await call('GET', '/endpoints', { key, workspace: other.workspace })).status).toBe(403);
    for (const { method, path, access } of listRoutes()) {
      if (access !== 'operator' && method === 'GET') continue;
      const caller = { key: access === 'operator' ? key : readKey };
      const answer = await call(method, path.replace(/\{\w+\}/g, workspace), caller);
      expectProblem(answer, 403, 'API_KEY_SCOPE_REQUIRED');
    }
  });

  it('expires, and housekeeping then removes it alone', async () => {
    const workspace = await stack.workspace();
    const live = await createSession(stack, workspace);
    const { id, token: key } = await createSession(stack, workspace, { expiresIn: '1s' });
    await until('it to expire', async () => (await call('GET', '/me', { key })).status === 401);

    expect((await ok('GET', sessionsOf(workspace))).data).toMatchObject([{ id: live.id }]);
    expectProblem(await call('DELETE', `${sessionsOf(workspace)}/${id}`), 404, 'PORTAL_SESSION_NOT_FOUND');
    await stack.start(['dispatcher', '--roles', 'housekeeping']);
    const stored = () =>
      stack.sql('select id from hookrail.portal_sessions where workspace_id = $1', [workspace]);
    await until('its row to go', async () => (await stored()).length < 2, 60_000);
    expect(await stored()).toEqual([{ id: live.id }]);
  });

  it('stops at once in every process when it is ended, through its own workspace alone', async () => {
    const [workspace, other] = [await stack.workspace(), await stack.workspace()];
    const { id, token: key } = await createSession(stack, workspace);
    expectProblem(await call('DELETE', `${sessionsOf(other)}/${id}`), 404, 'PORTAL_SESSION_NOT_FOUND');
    await ok('GET', '/me', { key });

    expect((await second.call('DELETE', `${sessionsOf(workspace)}/${id}`)).status).toBe(204);
    expectProblem(await call('GET', '/me', { key }), 401, 'API_KEY_INVALID');
  });

  it('does not come back with the id of its deleted workspace', async () => {
    const workspace = await stack.workspace();
    const { token: key } = await createSession(stack, workspace);
    await ok('DELETE', `/workspaces/${workspace}`);
    const body = { scopes: ['webhooks:read'] };
    expectProblem(await call('POST', sessionsOf(workspace), { body }), 404, 'WORKSPACE_NOT_FOUND');

    const put = () => call('PUT', `/workspaces/${workspace}`, { body: { name: 'Another customer' } });
    await until('the id to be free', async () => (await put()).status === 200, 60_000);
    expectProblem(await call('GET', '/me', { key }), 401, 'API_KEY_INVALID');
  });

  it("counts toward its workspace's rate limit", async () => {
    const workspace = await stack.workspace();
    const { token } = await createSession(stack, workspace);
    const key = await createKey(stack, workspace);
    const refusal = await until('a refusal', async () => {
      await second.call('GET', '/me', { key });
      const answer = await second.call('GET', '/me', { key: token });
      return answer.status !== 200 && answer;
    });
    expectProblem(refusal, 429, 'RATE_LIMITED');
  });
});

it('tells each kind of caller who it is, and nothing of the members', async () => {
  const members = [{ email: 'owner@example.com', role: 'OWNER' }];
  const id = await stack.workspace({ name: 'Acme', locale: 'pt-BR', members });
  const workspace = { id, name: 'Acme', locale: 'pt-BR', status: 'ACTIVE', endpointLimit: 10 };
  const scopes = ['webhooks:read'];
  const { token, expiresAt } = await createSession(stack, id, { scopes, expiresIn: '15m' });
  const key = await createKey(stack, id, 'webhooks:read');

  expect(await ok('GET', '/me', { key: token })).toEqual({ isOperator: false, scopes, expiresAt, workspace });
  expect(await ok('GET', '/me', { key })).toEqual({ isOperator: false, scopes, expiresAt: null, workspace });
  expect(await ok('GET', '/me')).toMatchObject({ isOperator: true, expiresAt: null, workspace: null });
  expect(await ok('GET', '/me', { workspace: id })).toMatchObject({ isOperator: true, workspace });
  expectProblem(await call('GET', '/me', { workspace: 'none' }), 404, 'WORKSPACE_NOT_FOUND');
});
