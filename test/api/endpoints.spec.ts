import { describe, expect, it } from 'vitest';
import { MASK } from '#domain/masking.js';
import { startDnsServer } from '../support/dns-server.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { expectInvalid, expectProblem, readAll } from './expectations.js';
import { hold } from './held-locks.js';

// With no dispatcher, none of these URLs is ever called.
const dns = await startDnsServer();
const settings = { HOOKRAIL_DNS_SERVERS: dns.address, HOOKRAIL_HEADER_PREFIX: 'x-acme-' };
const stack = await sharedStack({ dispatchers: 0, settings });
const { call, ok } = stack;
const workspace = await stack.workspace({ endpointLimit: 100 });
const create = (fields: object, within = workspace) =>
  call('POST', '/endpoints', { workspace: within, body: { url: 'http://127.0.0.1/hook', ...fields } });

dns.names.set('my_app.test', '127.0.0.1').set('xn--ao-siap.test', '127.0.0.1').set('inside.test', '10.0.0.1');

describe('a new endpoint', () => {
  it('shows its secret once, and its credentials never', async () => {
    const created = await create({
      url: 'http://a%40b:p%3Ass@127.0.0.1/hook',
      headers: { 'X-Key': 'k' },
      eventTypes: ['payment.*', TYPE, TYPE],
      policy: 'rapid',
    });
    const { secret, ...shown } = created.body;

    expect(created.status).toBe(201);
    expect(secret).toMatch(/^whsec_[\w+/]{43}=$/);
    expect(shown).toMatchObject({
      id: expect.stringMatching(/^whe_/),
      url: `http://${MASK}:${MASK}@127.0.0.1/hook`,
      headers: { 'X-Key': MASK },
      eventTypes: ['payment.*', TYPE],
      status: 'ACTIVE',
      policy: 'rapid',
      failingSince: null,
    });
    expect(await ok('GET', `/endpoints/${shown.id}`, { workspace })).toEqual(shown);
    expect(await readAll(stack, '/endpoints', 1, workspace)).toContainEqual(shown);
  });

  it('leaves no secret in clear in any table', async () => {
    const secrets = ['plain-text-secret', 'header-value', 'user-name', 'pass-word'];
    const { body } = await create({
      secret: secrets[0],
      headers: { a: secrets[1] },
      url: `http://${secrets[2]}:${secrets[3]}@127.0.0.1/`,
    });
    const tables = await stack.sql(`select tablename from pg_tables where schemaname = 'hookrail'`);
    const rows = await Promise.all(
      tables.map(({ tablename }) => stack.sql(`select whole::text from hookrail.${tablename} whole`)),
    );
    const stored = JSON.stringify(rows);

    expect(body.secret).toBe(secrets[0]);
    expect(stored).toContain(body.id);
    for (const secret of [...secrets, stack.env.HOOKRAIL_OPERATOR_KEY]) {
      expect(stored).not.toContain(secret);
      expect(stored).not.toContain(Buffer.from(secret).toString('hex'));
    }
  });

  it.each([
    'http://[::1]:8080/hook',
    'http://my_app.test',
    'http://ação.test/é?a=b',
    'https://not-yet.test/',
  ])('may be at %s', async (url) => expect((await create({ url })).body).toMatchObject({ url }));

  it.each([
    'https://10.0.0.1/',
    'https://0x0a000001/',
    'https://[::ffff:10.0.0.1]/',
    'https://[fd00::1]/',
    'https://inside.test/',
    'https://inside.test\\@my_app.test/',
    'http://not-yet.test/',
    'ftp://127.0.0.1/',
  ])('may not be at %s', async (url) =>
    expectProblem(await create({ url }), 400, 'WEBHOOK_URL_FORBIDDEN', 'url'),
  );

  it.each([
    [{ 'X-Name': '日本' }],
    [{ 'Content-Type': 'text/plain' }],
    [{ 'WEBHOOK-ID': '1' }],
    [{ 'X-Acme-Attempt': '1' }],
  ])('may not have the header %j', async (headers) => {
    expectProblem(
      await create({ headers }),
      400,
      'WEBHOOK_HEADER_INVALID',
      `headers.${Object.keys(headers)[0]}`,
    );
  });

  it('may have Authorization or userinfo, not both', async () => {
    const headers = { AUTHORIZATION: 'Bearer token' };
    expect((await create({ headers })).status).toBe(201);
    expectProblem(await create({ headers, url: 'http://a:b@127.0.0.1/' }), 400, 'WEBHOOK_HEADER_INVALID');
  });

  it.each(['payment.lost', 'deal.*', 'payment*', '*.paid', ''])(
    'may not subscribe to "%s"',
    async (pattern) => {
      expectProblem(
        await create({ eventTypes: ['*', pattern] }),
        400,
        'WEBHOOK_EVENT_TYPE_INVALID',
        'eventTypes[1]',
      );
    },
  );

  it.each([
    ['url', undefined],
    ['url', 'example.test/hook'],
    ['url', 'http://127.0.0.1/a\nb'],
    ['url', `http://${MASK}@127.0.0.1/`],
    ['eventTypes', []],
    ['eventTypes', Array.from({ length: 51 }, () => TYPE)],
    ['headers', Object.fromEntries(Array.from({ length: 11 }, (_, index) => [`h${index}`, '1']))],
    ['secret', 'short'],
    ['secret', 'whsec_not base64 at all'],
    ['policy', 'unheard-of'],
  ])('is refused for a bad %s (case %#)', async (field, value) =>
    expectInvalid(await create({ [field]: value }), field),
  );

  it('stays within the limit when many come at once, and a deleted one frees its place', async () => {
    const own = await stack.workspace();
    const answers = await Promise.all(Array.from({ length: 25 }, () => create({}, own)));
    const refused = answers.filter(({ status }) => status !== 201);

    expect(refused).toHaveLength(15);
    for (const answer of refused) expectProblem(answer, 409, 'WEBHOOK_ENDPOINT_LIMIT_REACHED');
    const [first, ...rest] = await readAll(stack, '/endpoints', 3, own);
    expect(rest).toHaveLength(9);

    await stack.sql('update hookrail.endpoints set deleted_at = now() where id = $1', [first.id]);
    expectProblem(
      await call('GET', `/endpoints/${first.id}`, { workspace: own }),
      404,
      'WEBHOOK_ENDPOINT_NOT_FOUND',
    );
    expect((await create({}, own)).status).toBe(201);
  });
});

describe('an endpoint', () => {
  it('shows since when it fails', async () => {
    const { id } = (await create({})).body;
    const since = '2027-01-02T10:00:00.000Z';
    await stack.sql('update hookrail.endpoint_health set failing_since = $2 where endpoint_id = $1', [
      id,
      since,
    ]);
    expect((await ok('GET', `/endpoints/${id}`, { workspace })).failingSince).toBe(since);
  });

  it('cannot take up a signature profile that is deleted at that moment', async () => {
    const { id } = (await create({})).body;
    const body = { signatureProfile: 'brief' };
    await ok('PUT', '/signature-profiles/brief', { body: { header: 'x-signature' } });
    const deletion = await hold(stack, 'delete from hookrail.signature_profiles where name = $1', ['brief']);
    const answers = [
      create(body, await stack.workspace()),
      call('PATCH', `/endpoints/${id}`, { workspace, body }),
    ];
    await deletion.waitForRequest(2);
    await deletion.release();

    for (const answer of await Promise.all(answers)) expectInvalid(answer, 'signatureProfile');
  });

  it('does not exist for another workspace', async () => {
    const { id } = (await create({})).body;
    const other = await stack.workspace();
    for (const path of [`/endpoints/${id}`, `/endpoints/${id}/deliveries`]) {
      expectProblem(await call('GET', path, { workspace: other }), 404, 'WEBHOOK_ENDPOINT_NOT_FOUND');
    }
    expect(await ok('GET', '/endpoints', { workspace: other })).toEqual({ data: [], nextCursor: null });
  });
});
