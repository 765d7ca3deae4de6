import { readdir, readFile, readlink } from 'node:fs/promises';
import { execa } from 'execa';
import { hasErrorCode } from './files.js';

/**
 * Tells a process from a later one with the same id, by when it started.
 * Undefined when the process has ended, even if nobody has reaped it yet.
 */
export async function birthOf(pid: number): Promise<string | undefined> {
  return process.platform === 'linux' ? birthFromProc(pid) : birthFromPs(pid);
}

async function birthFromProc(pid: number): Promise<string | undefined> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => undefined);
  if (!stat) return undefined;
  // Counted from after the program's name, which may hold spaces. See proc_pid_stat(5).
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, threads, ticksSinceBoot] = [fields[0], fields[17], fields[19]];
  // A killed JVM shows as a zombie while its other threads still hold its ports and locks.
  if (state === 'Z' && Number(threads) <= 1) return undefined;
  const bootId = await readFile('/proc/sys/kernel/random/boot_id', 'utf8').catch(() => '');
  return `${bootId.slice(0, 8)}${ticksSinceBoot}`;
}

async function birthFromPs(pid: number): Promise<string | undefined> {
  const { stdout } = await execa('ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
    reject: false,
  });
  const [state, ...startedAt] = stdout.trim().split(/\s+/);
  return !state || state.startsWith('Z') ? undefined : startedAt.join('').replaceAll(':', '');
}

/** The processes of one program whose working directory is `dir`. Finds none where there is no /proc. */
export async function processesWorkingIn(dir: string, program: string): Promise<number[]> {
  const pids = (await readdir('/proc').catch(() => [])).map(Number).filter(Number.isInteger);
  const found: number[] = [];
  for (const pid of pids) {
    const name = await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => '');
    if (name.trim() === program && (await readlink(`/proc/${pid}/cwd`).catch(() => '')) === dir) {
      found.push(pid);
    }
  }
  return found;
}

/** A negative id names a process group. */
export function signalIfRunning(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (!hasErrorCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}
