import { expect, it } from 'vitest';
import { apiClient, type CallOptions } from '../support/api-client.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE, unique } from '../support/stack.js';
import { until } from '../support/until.js';
import { createKey, expectInvalid, expectProblem } from './expectations.js';
import { holdWorkspace } from './held-locks.js';

const stack = await sharedStack();
const { call, ok } = stack;
const { url } = await stack.receiver();

const newKey = () => ({ 'idempotency-key': unique('k') });
const newCreation = async () => ({ workspace: await stack.workspace(), headers: newKey(), body: { url } });
const create = (options: CallOptions) => call('POST', '/endpoints', options);
const endpointsOf = async ({ workspace }: CallOptions) => (await ok('GET', '/endpoints', { workspace })).data;
const rowsOf = ({ workspace }: CallOptions) =>
  stack.sql(
    `select answer, extract(epoch from expires_at - now())::int as seconds
     from hookrail.idempotent_calls where workspace_id = $1`,
    [workspace],
  );
const expire = ({ workspace }: CallOptions) =>
  stack.sql(
    'update hookrail.idempotent_calls set expires_at = now() - interval $$1s$$ where workspace_id = $1',
    [workspace],
  );

async function startAnotherApi() {
  const server = await stack.start(['api']);
  await server.ready();
  return { server, ...apiClient(() => server.url, stack.env.HOOKRAIL_OPERATOR_KEY) };
}

it('repeats the answer, which it keeps encrypted for 24 hours', async () => {
  const creation = await newCreation();
  const [first, second] = [await create(creation), await create(creation)];

  expect([second.status, second.text]).toEqual([201, first.text]);
  expect(second.headers.get('content-type')).toBe(first.headers.get('content-type'));
  expect([first, second].map(({ headers }) => headers.get('idempotent-replayed'))).toEqual([null, 'true']);
  const [{ answer, seconds }] = await rowsOf(creation);
  expect(answer.toString('latin1')).not.toContain(first.body.secret);
  expect(seconds / 3600).toBeCloseTo(24, 1);

  await expire(creation);
  expect((await create(creation)).body.id).not.toBe(first.body.id);
});

it('publishes an event that has no id once', async () => {
  const endpoint = await stack.endpoint();
  const { workspace } = endpoint;
  const options = { headers: newKey(), body: { workspace, type: TYPE, data: {} } };
  const answers = await Promise.all([1, 2, 3].map(() => call('POST', '/events', options)));
  await stack.delivery(endpoint, (await ok('POST', '/events', { body: options.body })).id, 'SUCCEEDED');

  expect(new Set(answers.map(({ status, text }) => status + text)).size).toBe(1);
  expect((await ok('GET', '/deliveries', { workspace })).data).toHaveLength(2);
});

it('creates one thing for concurrent requests to two processes', async () => {
  const other = await startAnotherApi();
  const creation = await newCreation();
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, at) => (at % 2 ? other : stack).call('POST', '/endpoints', creation)),
  );

  expect(new Set(answers.map(({ status, text }) => status + text)).size).toBe(1);
  expect(await endpointsOf(creation)).toMatchObject([{ id: answers[0]!.body.id }]);
  await other.server.kill();
});

it('refuses the key with another body or path', async () => {
  const creation = await newCreation();
  const { id } = (await create(creation)).body;

  expectProblem(await create({ ...creation, body: { url: `${url}/2` } }), 422, 'IDEMPOTENCY_KEY_REUSED');
  expectProblem(await call('POST', `/endpoints/${id}/test`, creation), 422, 'IDEMPOTENCY_KEY_REUSED');
  expectInvalid(
    await create({ ...creation, headers: { 'idempotency-key': 'k'.repeat(256) } }),
    'Idempotency-Key',
  );
  expect(await endpointsOf(creation)).toHaveLength(1);
});

it("never gives one caller another's answer", async () => {
  const creation = await newCreation();
  const { workspace } = creation;
  const answers = [
    await create(creation),
    await create({ ...creation, workspace: await stack.workspace() }),
    await create({ ...creation, key: await createKey(stack, workspace) }),
    await create({ ...creation, key: await createKey(stack, workspace) }),
  ];

  expect(answers.map(({ status }) => status)).toEqual([201, 201, 201, 201]);
  expect(new Set(answers.map(({ body }) => body.id)).size).toBe(4);
});

it('leaves the key free after a failure', async () => {
  const creation = await newCreation();
  expectInvalid(await create({ ...creation, body: {} }), 'url');
  expect((await create(creation)).status).toBe(201);
});

it('keeps the answer for a caller that hung up', async () => {
  const creation = await newCreation();
  const held = await holdWorkspace(stack, creation.workspace);
  const hangUp = new AbortController();
  const first = create({ ...creation, signal: hangUp.signal });
  await held.waitForRequest();
  hangUp.abort();
  await expect(first).rejects.toThrow();
  await call('GET', '/policies');
  await held.release();

  expect((await create(creation)).headers.get('idempotent-replayed')).toBe('true');
  expect(await endpointsOf(creation)).toHaveLength(1);
});

it('frees the key within a minute of a crash', async () => {
  const other = await startAnotherApi();
  const creation = await newCreation();
  const held = await holdWorkspace(stack, creation.workspace);
  const lost = other.call('POST', '/endpoints', creation).catch(() => {});
  await held.waitForRequest();
  await other.server.kill();
  await Promise.all([lost, held.release()]);

  expect((await rowsOf(creation))[0].seconds).toBeLessThanOrEqual(60);
  await expire(creation);
  expect((await create(creation)).status).toBe(201);
  expect(await endpointsOf(creation)).toHaveLength(1);
});

it('purges expired answers alone', async () => {
  const [old, recent] = [await newCreation(), await newCreation()];
  await Promise.all([create(old), create(recent)]);
  await expire(old);

  const { server } = await startAnotherApi();
  await until('the purge', async () => (await rowsOf(old)).length === 0);
  expect(await rowsOf(recent)).toHaveLength(1);
  await server.kill();
});

it("erases a workspace's answers with it, those given to the operator too", async () => {
  const count = async () =>
    (await stack.sql('select from hookrail.idempotent_calls where expires_at > now()')).length;
  const before = await count();
  const creation = await newCreation();
  const { workspace } = creation;
  await stack.publish(creation, { type: 'late' });
  const rejected = await until(
    'the rejection',
    async () => (await ok('GET', `/rejected-events?workspace=${workspace}`)).data[0],
  );
  await ok('PUT', '/event-types/late');

  await create(creation);
  await ok('POST', `/workspaces/${workspace}/api-keys`, {
    headers: newKey(),
    body: { scopes: ['webhooks:read'] },
  });
  await ok('POST', `/rejected-events/${rejected.id}/replay`, { headers: newKey() });
  expect(await count()).toBe(before + 3);

  await ok('DELETE', `/workspaces/${workspace}`);
  expect(await count()).toBe(before);
});
