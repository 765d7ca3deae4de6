import { describe, expect, it, onTestFinished } from 'vitest';
import { apiClient } from '../support/api-client.js';
import { tablesHolding } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE, unique } from '../support/stack.js';
import { until } from '../support/until.js';
import { createOperatorKey, expectInvalid, expectProblem, readAll } from './expectations.js';
import { hold } from './held-locks.js';

const stack = await sharedStack({ dispatchers: 0 });
const { call, ok } = stack;
const strictApi = await stack.start(['api'], { HOOKRAIL_API_RATE_LIMIT: '1' });
await strictApi.ready();
const other = apiClient(() => strictApi.url, stack.env.HOOKRAIL_OPERATOR_KEY);

const openSession = (workspace: string, key: string | undefined, scope: string) =>
  call('POST', `/workspaces/${workspace}/portal-sessions`, { key, body: { scopes: [scope] } });
const tokenOf = ({ url }: { url: string }) => /hrs_[\w-]+/.exec(url)![0];

describe('a named key', () => {
  it('is shown once, works on every process at once, is not limited, and can be revoked', async () => {
    const workspace = await stack.workspace();
    const { key, ...shown } = await ok('POST', '/operator-keys', {
      body: { name: 'Shop', scope: 'publish' },
    });
    const publish = (api: typeof other) =>
      api.call('POST', '/events', { key, body: { workspace, type: TYPE, data: {} } });

    const answers = await Promise.all(Array.from({ length: 10 }, () => publish(other)));
    expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 202));
    expect(shown).toMatchObject({ name: 'Shop', scope: 'publish', lastCharacters: key.slice(-4) });
    expect((await ok('GET', '/operator-keys')).data).toContainEqual(shown);
    expect(await tablesHolding(stack, key.slice(4))).toEqual([]);

    await ok('DELETE', `/operator-keys/${shown.id}`);
    expectProblem(await publish(stack), 401, 'API_KEY_INVALID');
    await until('the other process to refuse it', async () => (await publish(other)).status === 401);
    expectProblem(await call('DELETE', `/operator-keys/${shown.id}`), 404, 'API_KEY_NOT_FOUND');
  });

  it('needs a name and a known scope', async () => {
    expectInvalid(await call('POST', '/operator-keys', { body: { name: ' ', scope: 'all' } }), 'name');
    expectInvalid(await call('POST', '/operator-keys', { body: { name: 'A', scope: 'root' } }), 'scope');
  });

  it.each([
    ['publish', 403],
    ['read', 200],
    ['all', 200],
  ])('with the scope %s gets %i for the metrics', async (scope, status) => {
    const { key } = await createOperatorKey(stack, scope);
    const answer = await fetch(`${stack.api.url}/metrics`, { headers: { authorization: `Bearer ${key}` } });
    expect(answer.status).toBe(status);
  });

  it('that only reads opens only read-only sessions, which end with it', async () => {
    const workspace = await stack.workspace();
    const { id, key } = await createOperatorKey(stack, 'read');
    expectProblem(
      await openSession(workspace, key, 'webhooks:manage'),
      403,
      'API_KEY_SCOPE_REQUIRED',
      'scopes',
    );
    const token = tokenOf((await openSession(workspace, key, 'webhooks:read')).body);
    await ok('GET', '/endpoints', { key: token });

    await ok('DELETE', `/operator-keys/${id}`);
    expectProblem(await call('GET', '/endpoints', { key: token }), 401, 'API_KEY_INVALID');
  });

  it('opens no session as it is revoked', async () => {
    const workspace = await stack.workspace();
    const { id, key } = await createOperatorKey(stack, 'read');
    const revoking = await hold(stack, 'delete from hookrail.operator_keys where id = $1', [id]);
    const answer = openSession(workspace, key, 'webhooks:read');
    await revoking.waitForRequest();
    await revoking.release();

    expectProblem(await answer, 401, 'API_KEY_INVALID');
  });
});

describe('the audit log', () => {
  const entries = (query: string) => readAll(stack, `/audit-log?${query}`, 2);

  it('says who did what, in names and ids alone, and outlives the workspace', async () => {
    const [workspace, secret] = [unique('w'), unique('secret')];
    const { url } = await stack.receiver();
    const named = await createOperatorKey(stack, 'all');
    await ok('PUT', `/workspaces/${workspace}`, { key: named.key, body: { name: secret } });
    const own = await ok('POST', `/workspaces/${workspace}/api-keys`, {
      body: { scopes: ['webhooks:manage'] },
    });
    const session = (await openSession(workspace, undefined, 'webhooks:manage')).body;
    const creation = {
      key: own.key,
      body: { url, headers: { [secret]: secret } },
      headers: { 'idempotency-key': 'once' },
    };
    const { id } = await ok('POST', '/endpoints', creation);
    const key = tokenOf(session);
    await ok('PATCH', `/endpoints/${id}`, { key, body: { id, description: secret } });

    // A repeat, a refusal, a read and an event are no changes.
    await ok('POST', '/endpoints', creation);
    expectInvalid(await call('PATCH', `/endpoints/${id}`, { key, body: { url: 7 } }), 'url');
    await ok('GET', '/endpoints', { key });
    await ok('POST', '/events', { workspace, body: { workspace, type: TYPE, data: {} } });

    await ok('DELETE', `/endpoints/${id}`, { workspace, body: { [secret]: 1 } });
    await ok('DELETE', `/workspaces/${workspace}`);

    const log = (await entries(`workspace=${workspace}`)).reverse();
    expect(
      log.map(({ actor, operation, targets, fields }) => [actor.type, actor.id, operation, targets, fields]),
    ).toEqual([
      ['operatorKey', named.id, 'putWorkspace', [workspace], ['name']],
      ['root', 'root', 'createApiKey', [workspace, own.id], ['scopes']],
      ['root', 'root', 'createPortalSession', [workspace, session.id], ['scopes']],
      ['workspaceKey', own.id, 'createEndpoint', [id], ['url', 'headers']],
      ['portalSession', session.id, 'updateEndpoint', [id], ['description']],
      ['root', 'root', 'deleteEndpoint', [id], []],
      ['root', 'root', 'deleteWorkspace', [workspace], []],
    ]);
    expect(log.filter(({ confirmed }) => !confirmed)).toEqual([]);
    expect(log[0].actor.name).toBe(named.name);
    expect(await tablesHolding(stack, secret)).not.toContain('audit_entries');

    expect(await entries(`actor=${own.id}`)).toEqual([log[3]]);
    expect(await entries(`actor=${own.id}&since=${log[3].createdAt}`)).toEqual([log[3]]);
    expect(await entries(`actor=${own.id}&until=${log[3].createdAt}`)).toEqual([]);
  });

  const moveAway = async (table: string) => {
    await stack.sql(`alter table hookrail.${table} rename to away`);
    onTestFinished(async () => {
      await stack.sql(`alter table hookrail.away rename to ${table}`);
    });
  };

  it('lets nothing change that it cannot record', async () => {
    await moveAway('audit_entries');
    expectProblem(await call('PUT', '/sending', { body: { paused: true } }), 503, 'SERVICE_UNAVAILABLE');
    expect(await ok('GET', '/sending')).toMatchObject({ paused: false });
  });

  it('keeps a call that ended in a fault, unconfirmed', async () => {
    const { id, key } = await createOperatorKey(stack, 'all');
    await moveAway('sending');
    expect((await call('PUT', '/sending', { key, body: { paused: true } })).status).toBe(503);
    expect(await entries(`actor=${id}`)).toMatchObject([{ operation: 'setSending', confirmed: false }]);
  });

  it("follows the log's retention", async () => {
    const [old, recent] = [await stack.workspace(), await stack.workspace()];
    await stack.sql(
      `update hookrail.audit_entries set created_at = now() - interval '31 days' where workspace_id = $1`,
      [old],
    );
    await stack.start(['dispatcher', '--roles', 'housekeeping']);
    await until('the entry to go', async () => (await entries(`workspace=${old}`)).length === 0);
    expect(await entries(`workspace=${recent}`)).toHaveLength(1);
  });
});
