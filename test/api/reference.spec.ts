import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@hey-api/openapi-ts';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { listRoutes } from '../../apps/admin-api/src/routes.js';
import { sharedStack } from '../support/shared-stack.js';
import { createKey } from './expectations.js';

const stack = await sharedStack({ dispatchers: 0 });
const base = `${stack.api.url}/api/v1`;
const document: any = await (await fetch(`${base}/openapi.json`)).json();

it('describes every route, each under a name of its own', async () => {
  const operations = listRoutes().map(
    ({ method, path }) => document.paths[`/api/v1${path}`][method.toLowerCase()],
  );

  for (const operation of operations) {
    expect(operation).toMatchObject({
      operationId: expect.stringMatching(/^[a-z][A-Za-z]+$/),
      summary: expect.stringMatching(/\w/),
      security: expect.arrayContaining([{ operatorKey: [] }]),
      responses: { 401: expect.anything() },
    });
  }
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  expect(document.paths['/api/v1/endpoints'].post.parameters).toMatchObject([
    { name: 'Hookrail-Workspace' },
    { name: 'Idempotency-Key' },
  ]);
});

it.each(['/docs', '/docs/'])('serves a reference page at %s, and all that it loads', async (path) => {
  const html = await (await fetch(base + path)).text();
  const links = [...html.matchAll(/(?:src|href)=["']([^"']+)/g)].map(
    ([, link]) => new URL(link!, base + path),
  );

  expect(links.map(({ origin }) => origin)).toEqual(links.map(() => stack.api.url));
  const answers = await Promise.all(links.map((link) => fetch(link)));
  expect(answers.filter(({ ok }) => !ok)).toEqual([]);
  const options = await answers.find(({ url }) => url.endsWith('init.js'))!.text();
  expect(options).toContain('createEndpoint');
  expect(options).toContain('"validatorUrl": null');
});

it('yields a client that type-checks and creates an endpoint', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-client-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const workspace = await stack.workspace();
  const { url } = await stack.receiver();
  const options = JSON.stringify({ baseUrl: stack.api.url, auth: await createKey(stack, workspace) });
  const compilerOptions = {
    strict: true,
    target: 'es2023',
    module: 'preserve',
    types: [],
    skipLibCheck: true,
  };

  await createClient({
    input: document,
    output: join(dir, 'hookrail'),
    logs: { level: 'silent', file: false },
  });
  await writeFile(join(dir, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await writeFile(
    join(dir, 'main.mts'),
    `import { createEndpoint } from './hookrail/index.js';

     const { data } = await createEndpoint({ ...${options}, body: { url: '${url}' }, throwOnError: true });
     const status: 'ACTIVE' | 'PAUSED' | 'DISABLED_FAILING' = data.status;
     console.log(data.id, status);

     // @ts-expect-error An endpoint needs a URL.
     export const withoutUrl = () => createEndpoint({ body: {} });`,
  );
  await writeFile(join(dir, 'package.json'), '{"type":"module"}');
  const run = execa({ preferLocal: true });
  await run`tsc --noEmit --project ${dir}`;
  const { stdout } = await run`tsx ${join(dir, 'main.mts')}`;

  expect(stdout).toBe(`${(await stack.ok('GET', '/endpoints', { workspace })).data[0].id} ACTIVE`);
});
