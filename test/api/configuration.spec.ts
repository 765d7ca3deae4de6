import { describe, expect, it } from 'vitest';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { expectInvalid, expectProblem, readAll } from './expectations.js';

const stack = await sharedStack({ dispatchers: 0 });
const { call, ok } = stack;

describe('an event type', () => {
  it('keeps its example byte for byte, also when sent back', async () => {
    const example = '{ "id": 9007199254740993, "amount": 10.50, "2": "\\u0000", "1": "日本" }';
    const put = await call('PUT', '/event-types/exact', {
      body: `{"example": ${example} ,"schema":{"type":"object"}}`,
    });
    const again = await call('PUT', '/event-types/exact', { body: put.text });

    expect(put.body.schema).toEqual({ type: 'object' });
    expect(again.text).toBe(put.text);
    for (const path of ['/event-types/exact', '/event-types'])
      expect((await call('GET', path)).text).toContain(example);
  });

  it('may have a slash and a colon in its name, escaped or not', async () => {
    await ok('PUT', '/event-types/shop:orders/create');
    expect((await ok('GET', '/event-types/shop%3Aorders%2Fcreate')).name).toBe('shop:orders/create');
  });

  it('is listed for the operator and for workspaces, newest first', async () => {
    const names = (await readAll(stack, '/event-types', 1, await stack.workspace())).map(({ name }) => name);
    expect(names).toEqual((await ok('GET', '/event-types')).data.map(({ name }: { name: string }) => name));
    expect(names.at(-1)).toBe(TYPE);
  });

  it('can be deleted', async () => {
    await ok('PUT', '/event-types/brief');
    expect((await call('DELETE', '/event-types/brief', { body: '' })).status).toBe(204);
    expectProblem(await call('GET', '/event-types/brief'), 404, 'EVENT_TYPE_NOT_FOUND');
    expectProblem(await call('DELETE', '/event-types/brief'), 404, 'EVENT_TYPE_NOT_FOUND');
  });
});

describe('a policy', () => {
  it("takes standard's values for what it omits, and can be sent back changed", async () => {
    const policy = await ok('PUT', '/policies/quick', { body: { waits: ['1s'] } });
    expect(policy).toMatchObject({
      name: 'quick',
      waits: ['1s'],
      timeout: '15s',
      window: null,
      builtIn: false,
    });

    await ok('PUT', '/policies/quick', { body: { ...policy, timeout: '2s' } });
    expect(await ok('GET', '/policies/quick')).toMatchObject({ waits: ['1s'], timeout: '2s' });
  });

  it.each([1, 2, 3, 50])('is listed before the built-in ones, %i to a page', async (limit) => {
    await ok('PUT', '/policies/quick');
    await ok('PUT', '/policies/slow');
    const names = (await readAll(stack, '/policies', limit)).map(({ name }) => name);
    expect(names).toEqual(['slow', 'quick', 'standard', 'rapid', 'patient']);
  });

  it('that is built in cannot be changed', async () => {
    expectProblem(await call('PUT', '/policies/rapid', { body: {} }), 409, 'POLICY_BUILT_IN');
    expect(await ok('GET', '/policies/rapid')).toMatchObject({
      timeout: '10s',
      window: '24h',
      builtIn: true,
    });
  });

  it('with a bad field is not stored', async () => {
    expectInvalid(await call('PUT', '/policies/bad', { body: { waits: ['1s', 'soon'] } }), 'waits[1]');
    expectProblem(await call('GET', '/policies/bad'), 404, 'POLICY_NOT_FOUND');
  });
});

describe('a workspace', () => {
  it('needs only a name, and is the same however often it is put', async () => {
    const answers = await Promise.all(
      [1, 2, 3, 4].map(() => call('PUT', '/workspaces/org%2F1', { body: { name: 'One' } })),
    );

    expect(new Set(answers.map(({ status, text }) => status + text)).size).toBe(1);
    expect(answers[0]!.status).toBe(200);
    expect(answers[0]!.body).toMatchObject({
      id: 'org/1',
      members: [],
      status: 'ACTIVE',
      policy: 'standard',
      locale: 'en',
      endpointLimit: 10,
    });
  });

  it('changes only in the fields that a PATCH gives, and takes its own answer back', async () => {
    const members = [{ email: 'ana@example.com', role: 'OWNER' }];
    const path = `/workspaces/${await stack.workspace({ members, locale: 'pt-BR' })}`;

    const patched = await ok('PATCH', path, { body: { policy: 'rapid' } });
    expect(patched).toMatchObject({ members, locale: 'pt-BR', policy: 'rapid' });
    expect(await ok('PATCH', path, { body: {} })).toEqual(patched);
    expect(await ok('PATCH', path, { body: { ...patched, name: 'New' } })).toMatchObject({
      members,
      name: 'New',
    });
    expectInvalid(await call('PATCH', path, { body: { policy: 'unheard-of' } }), 'policy');
  });

  it('holds its endpoints while suspended', async () => {
    const { id, workspace } = await stack.endpoint();
    await ok('PATCH', `/workspaces/${workspace}`, { body: { status: 'SUSPENDED' } });
    expect(await stack.sql('select held_since from hookrail.endpoints where id = $1', [id])).toEqual([
      { held_since: expect.any(Date) },
    ]);
  });

  it('that was deleted is absent until it is put again', async () => {
    const id = await stack.workspace();
    await stack.sql('update hookrail.workspaces set deleted_at = now() where id = $1', [id]);
    const listed = async () => (await readAll(stack, '/workspaces', 2)).map((workspace) => workspace.id);

    expectProblem(await call('GET', `/workspaces/${id}`), 404, 'WORKSPACE_NOT_FOUND');
    expectProblem(await call('PATCH', `/workspaces/${id}`, { body: {} }), 404, 'WORKSPACE_NOT_FOUND');
    expect(await listed()).not.toContain(id);
    await ok('PUT', `/workspaces/${id}`, { body: { name: 'Back' } });
    expect(await listed()).toContain(id);
  });
});
