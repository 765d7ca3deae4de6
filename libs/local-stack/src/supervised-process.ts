import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile, rename } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addMark } from './process-marks.js';
import { signalIfRunning } from './process-table.js';

export interface Command {
  program: string;
  args: string[];
  /** The claimed folder that the process works for. It holds the log, and is the default `cwd`. */
  dir: string;
  logName: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  user?: { uid: number; gid: number };
  /** An open file or folder, which the process gets as descriptor 3. */
  sharedFd?: number;
  /** Asks for an orderly shutdown. */
  stopSignal?: 'SIGTERM' | 'SIGINT';
}

export interface SupervisedProcess {
  readonly pid: number;
  readonly logPath: string;
  /** Resolves to the exit code, or the signal that ended the process. */
  readonly ended: Promise<number | NodeJS.Signals>;
  readonly hasEnded: boolean;
  readLog(): Promise<string>;
  stop(): Promise<void>;
  kill(): Promise<void>;
}

const STOP_GRACE_MS = 30_000;

/**
 * Leaves a watcher in the process group, then becomes the program. The watcher reads a pipe from us,
 * which the kernel closes however we end. It then asks the group to stop, and kills it after 10 s.
 * It is forked twice because PostgreSQL takes the death of any child for a crashed backend.
 */
const WATCH_THEN_EXEC = `
signal=$1; shift
exec 9<&0 </dev/null
( (
  trap '' INT TERM
  read -r _ <&9
  kill -s "$signal" 0
  tenths=0
  while [ $tenths -lt 100 ] && kill -0 $$; do sleep 0.1; tenths=$((tenths + 1)); done
  kill -s KILL 0
) >/dev/null 2>&1 & )
exec "$@" 9<&-
`;

/** Starts a process that cannot outlive this one, and that the terminal's Ctrl-C does not reach. */
export async function supervise(command: Command): Promise<SupervisedProcess> {
  const { program, args, dir, stopSignal = 'SIGTERM' } = command;
  const logPath = join(dir, command.logName);
  if (existsSync(logPath)) await rename(logPath, `${logPath}.previous`);
  const log = await open(logPath, 'a');

  const child = spawn(
    '/bin/sh',
    ['-c', WATCH_THEN_EXEC, 'hookrail-watcher', stopSignal.replace('SIG', ''), program, ...args],
    {
      cwd: command.cwd ?? dir,
      env: command.env,
      detached: true,
      stdio: ['pipe', log.fd, log.fd, command.sharedFd ?? 'ignore'],
      ...command.user,
    },
  );
  let hasEnded = false;
  const exited = new Promise<number | NodeJS.Signals>((resolve) => {
    child.once('exit', (code, signal) => {
      hasEnded = true;
      // The watcher, and whatever else the program left in its group.
      signalIfRunning(-child.pid!, 'SIGKILL');
      resolve(signal ?? code!);
    });
  });
  await once(child, 'spawn').finally(() => log.close());

  const pid = child.pid!;
  const mark = await addMark(dir, 'child', pid).catch((error: unknown) => {
    child.kill('SIGKILL');
    throw error;
  });
  // A mark that cannot be removed lapses by itself.
  const ended = exited.finally(() => mark.remove().catch(() => undefined));

  return {
    pid,
    logPath,
    ended,
    get hasEnded() {
      return hasEnded;
    },
    readLog: () => readFile(logPath, 'utf8').catch(() => ''),
    async stop() {
      child.kill(stopSignal);
      child.kill('SIGCONT'); // A chaos run may have frozen it.
      const deadline = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
      await ended;
      clearTimeout(deadline);
    },
    async kill() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
