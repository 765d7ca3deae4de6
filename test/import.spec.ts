import { Webhook } from 'svix';
import { expect, it } from 'vitest';
import { hold, holdWorkspace } from './api/held-locks.js';
import { runCli } from './support/cli.js';
import { tablesHolding } from './support/lifecycle.js';
import { sharedStack } from './support/shared-stack.js';
import { TYPE, unique } from './support/stack.js';

const stack = await sharedStack();
const { ok } = stack;
const receiver = await stack.receiver();
const { url } = receiver;
const secret = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';

const run = (input: string | Buffer, ...args: string[]) => runCli(['import', ...args], stack.env, input);
const jsonLines = (lines: object[]) => lines.map((line) => JSON.stringify(line)).join('\n');
const endpointsOf = async (workspace: string) => (await ok('GET', '/endpoints', { workspace })).data;
const exists = async (id: string) => (await stack.call('GET', `/workspaces/${id}`)).status === 200;

it('creates endpoints that sign with their old secrets, after a dry run, and only once', async () => {
  const [workspace, bare] = [unique('w'), unique('w')];
  const file = jsonLines([
    { workspace, url, secret, format: 'raw', policy: null },
    { workspace, workspaceName: 'Acme', url: `${url}/moved`, secret, status: 'PAUSED' },
    { workspace, url: `${url}/deleted`, secret, status: 'PAUSED' },
    { workspace, url, secret, format: 'raw' },
    { workspace: bare, workspacePolicy: 'rapid' },
  ]);
  expect((await run(file, '--dry-run')).stdout).toContain(
    'Would create 2 workspaces and 3 endpoints, and skip 1',
  );
  expect(await exists(workspace)).toBe(false);

  const { stdout } = await run(file);
  expect(stdout).toMatch(/^line 1: workspace \w+ is new, endpoint whe_\w+ is new\n/);
  expect(await ok('GET', `/workspaces/${workspace}`)).toMatchObject({ name: 'Acme', endpointLimit: 10 });
  expect(await ok('GET', `/workspaces/${bare}`)).toMatchObject({ name: bare, policy: 'rapid' });
  const { body, headers } = await receiver.waitFor(await stack.publish({ workspace }, { data: '[1]' }));
  expect(body.toString()).toBe('[1]');
  expect(() => new Webhook(secret).verify(body, headers)).not.toThrow();
  expect(await tablesHolding(stack, secret)).toEqual([]);

  const [, moved, deleted] = stdout.match(/whe_\w+/g)!;
  await ok('PATCH', `/endpoints/${moved}`, { workspace, body: { url: `${url}/elsewhere` } });
  await ok('DELETE', `/endpoints/${deleted}`, { workspace });
  await ok('POST', '/endpoints', { workspace: bare, body: { url } });
  const again = await run(`${file}\n${jsonLines([{ workspace: bare, url, secret }])}`);
  expect(again.stdout).toContain('Created 0 workspaces and 0 endpoints, and skipped 5');
  expect(await endpointsOf(workspace)).toHaveLength(2);
}, 120_000);

it('reads a sheet as it was saved: UTF-16, a title, semicolons, empty rows and any case', async () => {
  const workspace = unique('w');
  const sheet = [
    '\uFEFFWebhooks of the 27" range, by workspace;;;',
    '',
    'Workspace ID;URL;Signing Secret;EVENT_TYPES;Description;Ordered;Rate limit;Headers;Status;Members;',
    ';;;;',
    `${workspace}; ${url} ;${secret};"${TYPE}; payment.*";"Cobrança\r\nSul";TRUE;5;"{""x-a"":""1""}";Paused;a@example.com;`,
    `${workspace};${url}/2;${secret}`,
  ].join('\r\n');
  const { stdout, stderr } = await run(Buffer.from(sheet, 'utf16le'));
  expect(stdout.match(/^line \d+/gm), stderr).toEqual(['line 5', 'line 7']);
  expect(await endpointsOf(workspace)).toContainEqual(
    expect.objectContaining({
      url,
      eventTypes: [TYPE, 'payment.*'],
      description: 'Cobrança\r\nSul',
      ordered: true,
      rateLimit: 5,
      headers: { 'x-a': expect.any(String) },
      status: 'PAUSED',
    }),
  );
});

it("names each line that breaks one of the API's rules, and imports nothing", async () => {
  const workspace = unique('w');
  const faults: [object, string][] = [
    [{ url: 'ftp://127.0.0.1/' }, 'The URL must use HTTPS'],
    [{ eventTypes: ['nothing'] }, 'eventTypes[0] matches no type'],
    [{ headers: { host: 'a' } }, 'headers.host is reserved'],
    [{ signatureProfile: 'none' }, 'signatureProfile must be'],
    [{ workspacePolicy: 'none' }, 'policy must be'],
    [{ secret: null }, 'secret is required'],
    [{ evenTypes: [] }, 'evenTypes is not a known field'],
  ];
  const lines = [{}, ...faults.map(([fields]) => fields)].map((fields) => ({
    workspace,
    url,
    secret,
    ...fields,
  }));
  const { exitCode, all } = await run(`${jsonLines(lines)}\n{"secret":${secret}}`);
  for (const [index, [, message]] of faults.entries()) expect(all).toContain(`line ${index + 2}: ${message}`);
  expect(all).toContain('line 9: this is not valid JSON');
  expect(all).not.toContain(secret);
  expect([exitCode, await exists(workspace)]).toEqual([1, false]);
});

it('refuses lines that contradict each other, a limit or a deletion', async () => {
  const [workspace, full, deleted] = [
    unique('w'),
    await stack.workspace({ endpointLimit: 0 }),
    await stack.workspace(),
  ];
  await ok('DELETE', `/workspaces/${deleted}`);
  const { exitCode, stderr } = await run(
    [
      'workspace\tworkspaceName\turl\tsecret',
      `${workspace}\tOne\t${url}\t${secret}`,
      `${workspace}\tTwo\t\t`,
      `${workspace}\t\t${url}\tanother-secret`,
      `${full}\t\t${url}\t${secret}`,
      `${deleted}\t\t${url}\t${secret}`,
    ].join('\n'),
  );
  expect(stderr).toMatch(
    /line 3: .*name differs from line 2\n.*line 4: url is also on line 2.*\n.*line 5: .*limit of 0.*\n.*line 6: .*deleted/,
  );
  expect([exitCode, await exists(workspace)]).toEqual([1, false]);
});

it('says so when a signature profile is deleted after its check', async () => {
  const workspace = unique('w');
  await ok('PUT', '/signature-profiles/brief', { body: { header: 'x-signature' } });
  const deletion = await hold(stack, 'delete from hookrail.signature_profiles where name = $1', ['brief']);
  const running = run(jsonLines([{ workspace, url, secret, signatureProfile: 'brief' }]));
  await deletion.waitForRequest();
  await deletion.release();

  const { exitCode, stderr } = await running;
  expect(stderr).toMatch(/^signatureProfile must .* Nothing was imported\.$/m);
  expect([exitCode, await exists(workspace)]).toEqual([1, false]);
});

it.each([
  ['workspace,url,secret,evnts\n', 'line 1: remove the column "evnts"'],
  [`workspace,url,secret\n\nw,${url},"${secret}\n`, 'line 3: a quote is not closed'],
  [
    `workspace,url,secret\nw,${url},1.23457E+15\n`,
    'line 2: secret is a number that a spreadsheet has rounded',
  ],
  [Buffer.from('workspace,workspaceName\nw,Cobrança', 'latin1'), 'line 2: this is not UTF-8'],
])('does not guess at a damaged sheet: %#', async (sheet, message) => {
  const { exitCode, stderr } = await run(sheet);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain(secret);
});

it('imports nothing if a signature profile takes a custom header after its check', async () => {
  const workspace = await stack.workspace();
  await ok('PUT', '/signature-profiles/moving', { body: { header: 'x-first' } });
  const held = await holdWorkspace(stack, workspace);
  const importing = run(
    jsonLines([{ workspace, url, secret, signatureProfile: 'moving', headers: { 'x-second': '1' } }]),
  );
  await held.waitForRequest();
  await ok('PUT', '/signature-profiles/moving', { body: { header: 'x-second' } });
  await held.release();

  expect((await importing).stderr).toContain('moving was changed meanwhile');
  expect(await endpointsOf(workspace)).toEqual([]);
});

it('imports more lines than a batch holds', async () => {
  const workspace = unique('w');
  const rows = Array.from({ length: 3000 }, (_, n) => `${workspace},3000,${url}/${n},secret-of-${n}`);
  const { stdout } = await run(['workspace,endpoint limit,url,secret', ...rows].join('\n'));
  expect(stdout.split('\n')).toHaveLength(3001);
  const stored = await stack.sql(
    'select from hookrail.endpoints join hookrail.endpoint_health on endpoint_id = id where workspace_id = $1',
    [workspace],
  );
  expect(stored).toHaveLength(3000);
});
