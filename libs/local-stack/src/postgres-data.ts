import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '#runtime/user-error.js';
import { readIfPresent, writeWhole } from './files.js';
import { pollUntil } from './poll.js';
import { type Account, handOver, withAccess } from './postgres-account.js';
import { birthOf, processesWorkingIn, signalIfRunning } from './process-table.js';
import { runStep } from './run-step.js';

export const SUPERUSER = 'hookrail';

const BACKEND_EXIT_TIMEOUT_MS = 10_000;

/** Keeps the user's PG* settings and language away from the server. */
export const serverEnvironment = (): NodeJS.ProcessEnv => ({ PATH: process.env.PATH, LC_ALL: 'C' });

export async function dataVersion(dir: string): Promise<number | undefined> {
  return Number(await readIfPresent(join(dir, 'data', 'PG_VERSION')).catch(() => undefined)) || undefined;
}

export async function readPassword(dir: string): Promise<string> {
  const path = join(dir, 'password');
  const password = await readIfPresent(path).catch(() => undefined);
  if (password) return password.trim();
  throw new UserError(
    `Cannot read PostgreSQL's password from ${path}. Restore it, or delete ${dir} to start afresh.`,
  );
}

/** Initialises a draft and renames it, so that `data` is either whole or absent. */
export async function createData(
  { dir, binDir, account, fsync }: { dir: string; binDir: string; account?: Account; fsync: boolean },
  signal?: AbortSignal,
): Promise<void> {
  const draft = join(dir, 'data.new');
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  await writeWhole(join(dir, 'password'), `${randomBytes(24).toString('hex')}\n`, 0o600);
  await handOver(draft, account);
  await handOver(join(dir, 'password'), account);

  await withAccess(dir, account, (path, access) => {
    const args = [
      `--pgdata=${join(path, 'data.new')}`,
      `--username=${SUPERUSER}`,
      `--pwfile=${join(path, 'password')}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      `--lc-ctype=${process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8'}`,
      ...(fsync ? [] : ['--no-sync']),
    ];
    return runStep(
      {
        program: join(binDir, 'initdb'),
        args,
        dir,
        logName: 'initdb.log',
        env: serverEnvironment(),
        ...access,
      },
      `Could not set up PostgreSQL in ${dir}.`,
      signal,
    );
  });
  await rename(draft, join(dir, 'data'));
}

/**
 * Clears what a killed server leaves: busy backends, which run on in process groups of their own, and
 * a pid file whose number may be another process's by now. The caller holds the folder's claim.
 */
export async function clearRemains(dir: string): Promise<void> {
  const dataDir = join(dir, 'data');
  if (!existsSync(dataDir)) return;
  for (const pid of await processesWorkingIn(await realpath(dataDir), 'postgres')) {
    signalIfRunning(pid, 'SIGKILL');
    await pollUntil(async () => (await birthOf(pid)) === undefined, BACKEND_EXIT_TIMEOUT_MS);
  }
  await rm(join(dataDir, 'postmaster.pid'), { force: true });
}
