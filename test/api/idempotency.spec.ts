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
    `select answer, extract(epoch from expires_at - now())::int as seconds, held_until < now() + '1 min' as "isBrief"
     from hookrail.idempotent_calls where workspace_id = $1`,
    [workspace],
  );
const letPass =
  (column: string) =>
  ({ workspace }: CallOptions) =>
    stack.sql(
      `update hookrail.idempotent_calls set ${column} = now() - interval '1s' where workspace_id = $1`,
      [workspace],
    );
const [expire, endHold] = [letPass('expires_at'), letPass('held_until')];

/** Runs a call while no answer can be stored, as when the database fails just after the work. */
async function withoutStoring(send: () => ReturnType<typeof call>) {
  await stack.sql(
    'alter table hookrail.idempotent_calls add constraint refuse check (answer is null) not valid',
  );
  const { status } = await send().finally(() =>
    stack.sql('alter table hookrail.idempotent_calls drop constraint refuse'),
  );
  expect(status).toBe(500);
}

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

  expect(await rowsOf(creation)).toMatchObject([{ isBrief: true }]);
  await endHold(creation);
  expect((await create(creation)).status).toBe(201);
  expect(await endpointsOf(creation)).toHaveLength(1);
});

it('rolls back a request that outlived its claim, once a repeat has taken over', async () => {
  const creation = await newCreation();
  const held = await holdWorkspace(stack, creation.workspace);
  const slow = create(creation);
  await held.waitForRequest();
  await endHold(creation);
  const repeat = create(creation);
  await held.waitForRequest(2);
  await held.release();

  expectProblem(await slow, 409, 'IDEMPOTENCY_KEY_IN_USE');
  const { id } = (await repeat).body;
  expect(await endpointsOf(creation)).toMatchObject([{ id }]);
});

it.each([
  ['/endpoints', { url }, 'select id from hookrail.endpoints'],
  ['/endpoints/ENDPOINT/regenerate-secret', {}, 'select credentials from hookrail.endpoints'],
  ['/endpoints/ENDPOINT/test', {}, 'select event_seq from hookrail.event_bodies'],
  ['/endpoints/ENDPOINT/recover', {}, 'select id from hookrail.jobs'],
  ['/endpoints/ENDPOINT/replay', {}, 'select id from hookrail.jobs'],
  ['/endpoints/ENDPOINT/enable', { catchUp: true }, 'select id from hookrail.jobs'],
  [
    '/deliveries/DELIVERY/resend',
    {},
    `select id from hookrail.open_deliveries where resend_count > 0
     union all select id from hookrail.finished_deliveries, generate_series(1, resend_count)`,
  ],
  ['/workspaces/WORKSPACE/api-keys', { scopes: ['webhooks:read'] }, 'select id from hookrail.api_keys'],
  [
    '/workspaces/WORKSPACE/portal-sessions',
    { scopes: ['webhooks:read'] },
    'select id from hookrail.portal_sessions',
  ],
  ['/operator-keys', { name: 'Once', scope: 'read' }, 'select id from hookrail.operator_keys'],
])('does the work of POST %s with its answer or not at all', async (route, body, query) => {
  const endpoint = await stack.endpoint();
  const { workspace } = endpoint;
  const delivery = await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
  const path = route
    .replace('ENDPOINT', endpoint.id)
    .replace('DELIVERY', delivery.id)
    .replace('WORKSPACE', workspace);
  const options = { workspace, headers: newKey(), body };
  const send = () => call('POST', path, options);
  const work = () => stack.sql(`${query} order by 1`);
  const before = await work();

  await withoutStoring(send);
  expect(await work()).toEqual(before);

  const first = await send();
  const after = await work();
  const repeat = await send();
  expect(after).not.toEqual(before);
  expect([repeat.status, repeat.text, await work()]).toEqual([first.status, first.text, after]);
});

it('gives events the same ids when a call is repeated after it failed past Kafka', async () => {
  const endpoint = await stack.endpoint();
  const event = { workspace: endpoint.workspace, type: TYPE, data: {} };
  const options = { headers: newKey(), body: [event, event] };

  await withoutStoring(() => call('POST', '/events', options));
  const arrived = (await endpoint.receiver.waitForCount(2)).map(({ headers }) => headers['webhook-event-id']);
  const { ids } = await ok('POST', '/events', options);

  expect(new Set(ids).size).toBe(2);
  expect(new Set(ids)).toEqual(new Set(arrived));
});

it('shows nothing of an erased event when a call is repeated', async () => {
  const endpoint = await stack.endpoint();
  const { workspace } = endpoint;
  const data = '"private"';
  const id = await stack.publish(endpoint, { data });
  const delivery = await stack.delivery(endpoint, id, 'SUCCEEDED');
  const lateId = await stack.publish(endpoint, { data, type: 'unlisted' });
  const rejected = await until(
    'the rejection',
    async () => (await ok('GET', `/rejected-events?workspace=${workspace}`)).data[0],
  );
  await ok('PUT', '/event-types/unlisted');
  const resending = { workspace, headers: newKey() };
  const replaying = { headers: newKey() };
  const callBoth = () =>
    Promise.all([
      call('POST', `/deliveries/${delivery.id}/resend`, resending),
      call('POST', `/rejected-events/${rejected.id}/replay`, replaying),
    ]);
  expect((await callBoth()).map(({ status }) => status)).toEqual([202, 202]);

  for (const event of [id, lateId]) await ok('DELETE', `/events/${event}/body`, { workspace });

  const [resent, replayed] = await callBoth();
  expect([resent.status, replayed.status]).toEqual([202, 409]);
  expect(resent.text).not.toMatch(/private|Body/);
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

  await create(creation);
  await ok('POST', `/workspaces/${workspace}/api-keys`, {
    headers: newKey(),
    body: { scopes: ['webhooks:read'] },
  });
  expect(await count()).toBe(before + 2);

  await ok('DELETE', `/workspaces/${workspace}`);
  expect(await count()).toBe(before);
});
