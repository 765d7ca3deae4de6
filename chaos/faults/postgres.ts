import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { now } from '../ledger.js';
import { nameOf } from '../rig/fleet.js';
import { recovered } from '../rig/progress.js';
import type { Rig } from '../rig/rig.js';

const OUTAGE_MS = 3000;
/** How much work the backup misses, besides what is done while it is being restored. */
const BACKUP_AGE_MS = 3000;

export async function restartPostgres({ services, ledger }: Rig): Promise<void> {
  const { postgres } = services.own!;
  const from = now();
  await postgres.kill();
  await sleep(OUTAGE_MS);
  await postgres.start();
  ledger.interruptions.push({ process: 'all', from, to: now() });
}

export async function silencePostgres(rig: Rig): Promise<string> {
  const { fleet, random, ledger } = rig;
  const dispatcher = random.pick(fleet.members.filter(({ jobs }) => jobs.length > 1));
  const victims = [dispatcher, fleet.api];
  const from = now();
  for (const { postgres } of victims) postgres.silence();
  await recovered(rig);
  ledger.interruptions.push({ process: dispatcher.number, from, to: now() });
  return victims.map(nameOf).join(', ');
}

/** Restores a dump beside the live database and swaps the two, while every process keeps running. */
export async function restoreBackup({ services, env, ledger }: Rig): Promise<string> {
  const { postgres, dir } = services.own!;
  const run = (program: string, ...args: string[]) => execa(join(postgres.binDir, program), args);
  const sql = (...commands: string[]) =>
    run(
      'psql',
      '-X',
      '-v',
      'ON_ERROR_STOP=1',
      ...commands.flatMap((command) => ['-c', command]),
      postgres.url,
    );
  const live = new URL(env.DATABASE_URL).pathname.slice(1);
  const copy = `${live}_restored`;
  const dump = join(dir, 'backup.dump');

  const backupAt = now();
  await run('pg_dump', '--format=custom', '--compress=0', `--file=${dump}`, env.DATABASE_URL);
  await sleep(BACKUP_AGE_MS);
  await sql(`create database ${copy}`);
  await run('pg_restore', '--exit-on-error', `--dbname=${new URL(copy, env.DATABASE_URL).href}`, dump);
  await sql(`drop database ${live} with (force)`, `alter database ${copy} rename to ${live}`);
  ledger.restores.push({ backupAt, restoredAt: now() });
  return `${((now() - backupAt) / 1000).toFixed(1)} s old`;
}
