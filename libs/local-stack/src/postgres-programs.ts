import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { cacheRoot } from './cache.js';
import { isReachableByAll } from './files.js';
import { findOnPath, installFromConda, isProgram, type Prerequisite } from './programs.js';
import type { SetUpOptions } from './start-options.js';

const OLDEST_VERSION = 15;
const VERSION_TO_INSTALL = 17;

// Debian, Red Hat and Homebrew keep each version in a folder of its own, off the PATH.
const VERSIONED_INSTALLS = [
  { parent: '/usr/lib/postgresql', name: /^\d+$/ },
  { parent: '/usr', name: /^pgsql-\d+$/ },
  { parent: '/opt/homebrew/opt', name: /^postgresql@\d+$/ },
  { parent: '/usr/local/opt', name: /^postgresql@\d+$/ },
];

export const postgresPackage = (version?: number): Prerequisite => ({
  title: version
    ? `PostgreSQL ${version}, which wrote the existing data,`
    : `PostgreSQL ${OLDEST_VERSION} or later`,
  conda: `postgresql=${version ?? VERSION_TO_INSTALL}`,
  apt: version ? `postgresql-${version}` : 'postgresql',
  brew: `postgresql@${version ?? VERSION_TO_INSTALL}`,
});

/** The folder of PostgreSQL's programs. Existing data can be read only by the `version` that wrote it. */
export async function findPostgres(version: number | undefined, options: SetUpOptions): Promise<string> {
  for await (const binDir of candidateBinDirs()) {
    const found = await versionIn(binDir);
    if (version ? found === version : found >= OLDEST_VERSION) return binDir;
  }
  return join(await installFromConda(postgresPackage(version), options, await installRoot()), 'bin');
}

async function* candidateBinDirs(): AsyncGenerator<string> {
  const onPath = findOnPath('postgres');
  if (onPath) yield dirname(realpathSync(onPath));
  const configured = await execa('pg_config', ['--bindir'], { reject: false });
  if (!configured.failed) yield configured.stdout;
  for (const { parent, name } of VERSIONED_INSTALLS) {
    const installs = existsSync(parent) ? readdirSync(parent).filter((entry) => name.test(entry)) : [];
    yield* installs
      .toSorted()
      .toReversed()
      .map((install) => join(parent, install, 'bin'));
  }
}

/** NaN unless the folder holds a server that can be run: client packages have such a folder too. */
async function versionIn(binDir: string): Promise<number> {
  if (!isProgram(join(binDir, 'initdb')) || !(await serverMayRunFrom(binDir))) return NaN;
  const { failed, stdout } = await execa(join(binDir, 'postgres'), ['--version'], { reject: false });
  return failed ? NaN : Number(/\d+/.exec(stdout)?.[0]);
}

/** Root runs the server as another user, to whom root's home is closed. */
async function serverMayRunFrom(dir: string): Promise<boolean> {
  if (process.getuid?.() !== 0) return true;
  return existsSync(dir) ? isReachableByAll(realpathSync(dir)) : serverMayRunFrom(dirname(dir));
}

async function installRoot(): Promise<string> {
  return (await serverMayRunFrom(cacheRoot())) ? cacheRoot() : '/var/cache/hookrail';
}
