import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { freePort } from '#local-stack/ports.js';
import { envFileText } from '../apps/cli/src/dev/env-file.js';
import { startCli, tempDir } from './support/cli.js';
import { examplesOf, ROOT } from './support/examples.js';
import { createTopic } from './support/existing-topics.js';
import { CLI } from './support/hookrail-process.js';
import { sharedStack } from './support/shared-stack.js';
import { dataOf } from './support/verify.js';

const stack = await sharedStack();
const receiver = await stack.receiver();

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
