import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI } from '../test/support/hookrail-process.js';
import type { Rule } from './check/check.js';
import type { FaultKind } from './faults/catalog.js';
import type { Services } from './rig/services.js';
import { run, SMALL_LAYOUT, type Result } from './run.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const STATEMENTS = 'libs/database/src/statements';

export interface Mutant {
  name: string;
  /** Each text has to be in its built file exactly once. */
  patches: [file: string, text: string, replacement: string][];
  plan: FaultKind[];
  /** What the checker has to find. */
  breaks: Rule;
}

/** Builds with a safeguard taken out. A checker that passes one of them proves nothing. */
export const mutants: Mutant[] = [
  {
    name: 'the sweep',
    patches: [['apps/dispatcher/src/sender/sweep.js', 'this.routine.start();', '']],
    plan: ['kill-after-leased'],
    breaks: 'stuck',
  },
  {
    name: 'the lease fence',
    patches: [
      // A sender keeps the partitions that another has claimed since.
      [
        `${STATEMENTS}/delivery-partitions.js`,
        'where epoch = (select epoch from hookrail.delivery_partitions where partition = claim.partition)',
        '',
      ],
      // It leases a delivery although another sender's token is on it.
      [`${STATEMENTS}/leases.js`, 'and coalesce(lease_token, ${token}) = ${token}', ''],
    ],
    plan: ['rolling-restart', 'rolling-restart'],
    breaks: 'unexplained duplicates',
  },
  {
    name: 'the wait for a key',
    patches: [
      [`${STATEMENTS}/store-batch.js`, 'case when not "isOrdered" then arrived_at end', 'arrived_at'],
    ],
    plan: ['catch-up'],
    breaks: 'out of order',
  },
];

/** The text of each built file that the mutant changes. It fails if a patch no longer applies. */
export async function patchedFiles({ name, patches }: Mutant): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const [file, text, replacement] of patches) {
    const parts = (files.get(file) ?? (await readFile(join(ROOT, 'dist', file), 'utf8'))).split(text);
    if (parts.length !== 2) throw new Error(`The patch that takes out ${name} no longer applies to ${file}`);
    files.set(file, parts.join(replacement));
  }
  return files;
}

/** Runs the mutant's faults against a patched copy of the build. */
export async function runMutant(mutant: Mutant, seed: number, services: Services): Promise<Result> {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-mutant-'));
  try {
    for (const part of ['dist', 'package.json'])
      await cp(join(ROOT, part), join(dir, part), { recursive: true });
    await symlink(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
    for (const [file, text] of await patchedFiles(mutant)) await writeFile(join(dir, 'dist', file), text);
    const cli = join(dir, relative(ROOT, CLI));
    return await run({ seed, services, plan: mutant.plan, cli, layout: SMALL_LAYOUT, keepsEvidence: false });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
