import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { freePort } from '#local-stack/ports.js';
import { findPostgres } from '#local-stack/postgres-programs.js';
import { readSettings } from '#runtime/settings.js';
import { envFileText } from '../apps/cli/src/dev/env-file.js';
import { makeCertificate } from './support/certificates.js';
import { startCli, tempDir } from './support/cli.js';
import { examplesOf, ROOT } from './support/examples.js';
import { createTopic } from './support/existing-topics.js';
import { CLI } from './support/hookrail-process.js';
import { ensurePromtool } from './support/promtool.js';
import { sharedStack } from './support/shared-stack.js';
import { dataOf } from './support/verify.js';

const stack = await sharedStack();
const receiver = await stack.receiver();

const { cert, key: privateKey } = await makeCertificate('client');
const pemFiles = { 'client.pem': cert, 'client.key': privateKey, 'ca.pem': cert, 'kafka-ca.pem': cert };

const PRELUDE = `set -e -o pipefail
curl() { command curl --fail-with-body "$@"; }
npx() { shift; "${process.execPath}" "${CLI}" "$@"; }
`;

/** Examples name the default addresses, and receivers that are not ours to call. */
function local(example: string) {
  const text = example
    .replaceAll('http://127.0.0.1:3000', stack.api.url)
    .replaceAll('hookrail.events', stack.topics.events)
    .replaceAll(/https:\/\/[\w.]*example[\w.]*\/hooks/g, receiver.url);
  expect(text.replaceAll(/^#.*/gm, '')).not.toMatch(/https:\/\//);
  return text;
}

/** Runs examples in one shell, in a folder like that of `hookrail dev`. Any failure or refused call throws. */
async function run(examples: string[], files: Record<string, string> = {}) {
  const cwd = await tempDir();
  await mkdir(join(cwd, '.hookrail'));
  for (const [name, text] of Object.entries({ '.hookrail/env': envFileText(stack.env), ...files }))
    await writeFile(join(cwd, name), text);
  const env = { PATH: process.env.PATH, HOOKRAIL: stack.api.url, ...stack.env };
  const script = PRELUDE + local(examples.join('\n'));
  return (await execa('bash', ['-c', script], { cwd, env, extendEnv: false, stdin: 'ignore' })).stdout;
}

const [apiExample] = examplesOf('docs/api.md', 'sh');
const apiFunction = apiExample!.split('\n')[0]!;

describe('the examples in', () => {
  it('the README send a webhook that is verified', async () => {
    const [, listen, send] = examplesOf('README.md', 'sh');
    const PORT = String(await freePort());
    const listener = startCli(listen!.trim().split(' ').slice(2), { PORT });
    await listener.waitFor(new RegExp(PORT));

    await run([send!.replace(':4000', `:${PORT}`)]);

    await listener.waitFor(/order\.shipped .* verified[^]*"total":10\.50/);
    // Its port may soon be another program's.
    await stack.ok('PUT', '/workspaces/acme', { body: { name: 'Acme', status: 'SUSPENDED' } });
    const [{ id }] = (await stack.ok('GET', '/endpoints', { workspace: 'acme' })).data;
    await stack.ok('DELETE', `/endpoints/${id}`, { workspace: 'acme' });
  });

  it('the API, portal and operating pages are accepted', async () => {
    await run(examplesOf('docs/api.md', 'sh'));
    expect(dataOf((await receiver.waitForCount(1))[0]!)).toBe('{"amount": 10.50}');
    expect(await run(examplesOf('docs/portal.md', 'sh').slice(0, 1))).toContain('/portal/#token=');

    const key = await stack.ok('POST', '/operator-keys', { body: { name: 'Old', scope: 'read' } });
    await receiver.waitFor(await stack.publish({ workspace: 'acme' }, { id: 'pay_81.paid' }));
    const operating = examplesOf('docs/operating.md', 'sh').filter((example) => example.startsWith('api '));
    await run([apiFunction, ...operating.map((example) => example.replace('opk_…', key.id))]);
    expect((await stack.ok('GET', '/events/pay_81.paid', { workspace: 'acme' })).data).toBeNull();
  });

  it('the publishing and filter pages arrive, and the receiving page verifies them', async () => {
    await stack.ok('PUT', '/workspaces/demo', { body: { name: 'Demo' } });
    const endpoint = await stack.endpoint({ workspace: 'demo' });
    const filtered = await stack.endpoint({
      workspace: 'demo',
      ...JSON.parse(examplesOf('docs/filters.md', 'json')[0]!),
    });

    await run(examplesOf('docs/publishing.md', 'sh'), {
      'events.jsonl': examplesOf('docs/publishing.md', 'json')[0]!,
    });

    const { body, headers, id } = (await endpoint.receiver.waitForCount(3))[0]!;
    const given = `const [secret, rawBody, request] = ${JSON.stringify([endpoint.secret, String(body), { headers }])};`;
    const input = `${given}\n${examplesOf('docs/receiving.md', 'js')[0]}\nconsole.log(event.id);`;
    expect((await execa(process.execPath, ['--input-type=module'], { input, cwd: ROOT })).stdout).toBe(id);

    const wanted = await stack.publish(filtered, { data: '{"amount":100,"customer":{"country":"PT"}}' });
    await filtered.receiver.waitFor(wanted);
    expect(filtered.receiver.requests).toHaveLength(1);
  });

  it('the sources and moving-in pages create what they describe', async () => {
    await Promise.all(['billing', 'orders'].map((topic) => createTopic(stack.cluster, topic)));
    await run(examplesOf('docs/sources.md', 'sh'));
    await stack.ok('PUT', '/sources/orders', { body: examplesOf('docs/sources.md', 'json')[0] });
    expect((await stack.ok('GET', '/sources')).data).toHaveLength(2);

    await stack.ok('PUT', '/event-types/refund.created', { body: {} });
    await stack.ok('PUT', '/signature-profiles/stripe', { body: { header: 'stripe-signature' } });
    const csv = local(examplesOf('docs/moving-in.md', 'csv')[0]!).replace(/^acme,/m, 'moved,');
    await run(examplesOf('docs/moving-in.md', 'sh'), { 'endpoints.csv': csv });
    expect((await stack.ok('GET', '/endpoints', { workspace: 'moved' })).data).toMatchObject([
      { format: 'raw' },
    ]);
  });

  it('the authentication page are accepted for an endpoint', async () => {
    const url = receiver.url.replace('http:', 'https:');
    const endpoint = await stack.endpoint({ url, status: 'PAUSED' });
    const oauth2 = examplesOf('docs/authentication.md', 'json')[0]!
      .replace(/https:[^"]+/, url)
      .replace('…', 'secret');
    const mtls = await run(examplesOf('docs/authentication.md', 'sh'), pemFiles);

    for (const [type, body] of Object.entries({ oauth2, mtls })) {
      const { auth } = await stack.ok('PATCH', `/endpoints/${endpoint.id}`, {
        workspace: endpoint.workspace,
        body,
      });
      expect(auth.type).toBe(type);
    }
  });

  it('the pages with settings are valid settings', async () => {
    const examples = ['security', 'operating', 'portal']
      .flatMap((page) => examplesOf(`docs/${page}.md`, 'sh'))
      .filter((example) => /^[A-Z_]+=/.test(example));
    const dir = await tempDir();
    for (const [name, text] of Object.entries(pemFiles)) await writeFile(join(dir, name), text);

    const given = parseEnv(examples.join('').replaceAll('/etc/hookrail', dir));

    expect(examples).toHaveLength(4);
    expect(Object.keys(readSettings({ ...stack.env, ...given }))).toEqual(
      expect.arrayContaining(Object.keys(given)),
    );
  });

  it('the monitoring page pass promtool', async () => {
    const yaml = examplesOf('docs/monitoring.md', 'yaml')[0]!.replace('/etc/prometheus/', '');
    const alerts = readFileSync(new URL('deploy/monitoring/alerts.yml', ROOT), 'utf8');
    const files = { 'prometheus.yml': yaml, 'alerts.yml': alerts, 'hookrail-key': 'key' };

    expect(await run([`"${await ensurePromtool()}" check config prometheus.yml`], files)).toContain(
      'SUCCESS',
    );
  });

  it('the guarantees page restore a backup under running processes', async () => {
    const endpoint = await stack.endpoint();
    const { hostname, port, username, password, pathname } = new URL(stack.env.DATABASE_URL);
    const login = `export PGHOST=${hostname} PGPORT=${port} PGUSER=${username} PGPASSWORD=${password}`;
    const path = `PATH="${await findPostgres(undefined, {})}:$PATH"`;
    const name = pathname.slice(1);
    const oid = `psql -Atc "select 'oid', oid from pg_database where datname = '${name}'" postgres`;
    const example = examplesOf('docs/guarantees.md', 'sh')[0]!.replaceAll('hookrail', name);

    const output = await run([login, path, oid, example, oid]);

    expect(new Set(output.match(/^oid.*/gm)).size).toBe(2);
    await endpoint.receiver.waitFor(await stack.publish(endpoint));
  });
});

it('has no link in the docs to a page or a heading that is not there', () => {
  const pages = ['', 'docs/'].flatMap((folder) =>
    readdirSync(new URL(folder || '.', ROOT))
      .filter((name) => name.endsWith('.md'))
      .map((name) => new URL(folder + name, ROOT)),
  );
  const anchorsOf = (page: URL) =>
    [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(
      ([, heading]) =>
        `#${heading!
          .toLowerCase()
          .replaceAll(/[^\w -]/g, '')
          .replaceAll(' ', '-')}`,
    );
  const links = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(
      ([, link]) => new URL(link!, page),
    ),
  );

  const broken = links.filter(
    (link) => !existsSync(link) || (link.hash && !anchorsOf(link).includes(link.hash)),
  );

  expect(links.length).toBeGreaterThan(50);
  expect(broken.map(String)).toEqual([]);
});
