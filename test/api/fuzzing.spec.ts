import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startDnsServer } from '../support/dns-server.js';
import { ensurePythonProgram } from '../support/python-programs.js';
import { sharedStack } from '../support/shared-stack.js';

const SEED = 1;
const EXAMPLES = 20;
const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
];

// It grows with every route.
vi.setConfig({ testTimeout: 400_000 });

const schemathesis = await ensurePythonProgram('schemathesis', '4.32.5');
// Generated URLs are looked up here, and with no dispatcher they are never called.
const dns = await startDnsServer();
dns.names.set('*', '127.0.0.1');
const stack = await sharedStack({ dispatchers: 0, settings: { HOOKRAIL_DNS_SERVERS: dns.address } });

async function fuzz(workspace: string, args: string[], config = '') {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-fuzz-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  await writeFile(join(dir, 'schemathesis.toml'), config);
  const { exitCode, all } = await execa(
    schemathesis,
    [
      'run',
      `${stack.api.url}/api/v1/openapi.json`,
      `--header=Authorization: Bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}`,
      `--header=Hookrail-Workspace: ${workspace}`,
      `--checks=${CHECKS.join()}`,
      `--seed=${SEED}`,
      `--max-examples=${EXAMPLES}`,
      '--generation-database=none',
      '--suppress-health-check=all',
      '--no-color',
      ...args,
    ],
    { cwd: dir, env: { PATH: process.env.PATH }, extendEnv: false, reject: false, all: true },
  );
  expect(exitCode, all).toBe(0);
}

it('gives no 5xx and no answer outside its schema, whatever is sent', async () => {
  await fuzz(await stack.workspace({ endpointLimit: 1000 }), ['--phases=examples,coverage,fuzzing']);
});

it('holds to that where the ids in the path exist', async () => {
  const { id, workspace } = await stack.endpoint();
  const test = await stack.ok('POST', `/endpoints/${id}/test`, { workspace });
  const ids = { endpoints: id, deliveries: test.id, workspaces: workspace };
  const config = Object.entries(ids).map(
    ([kind, id]) =>
      `[[operations]]\ninclude-path-regex = "/v1/${kind}/"\nparameters = { "path.id" = "${id}" }\n`,
  );

  await fuzz(
    workspace,
    [
      '--phases=examples,fuzzing',
      `--include-path-regex=/v1/(${Object.keys(ids).join('|')})/`,
      '--exclude-method=DELETE',
    ],
    config.join(''),
  );
  // The pinned ids were really used.
  expect((await stack.ok('GET', `/workspaces/${workspace}/api-keys`)).data).not.toEqual([]);
});
