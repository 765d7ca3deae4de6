import { fileURLToPath } from 'node:url';
import { pollUntil } from '#local-stack/poll.js';
import { LOOPBACK } from '#local-stack/ports.js';
import { supervise } from '#local-stack/supervised-process.js';
import { UserError } from '#runtime/user-error.js';
import type { Variables } from './dev-variables.js';

const CLI = fileURLToPath(new URL('../main.js', import.meta.url));
const READY_TIMEOUT_MS = 120_000;
const TITLES = { api: 'The API', dispatcher: 'The dispatcher' };

export interface ChildOptions {
  dir: string;
  variables: Variables;
  signal: AbortSignal;
  onCrash: (error: Error) => void;
}

export interface ChildService {
  url: string;
  logPath: string;
  untilReady(): Promise<void>;
  stop(): Promise<void>;
}

/** Runs a `hookrail` command as a process of its own, which cannot outlive this one. */
export async function startChild(
  command: keyof typeof TITLES,
  port: number,
  { dir, variables, signal, onCrash }: ChildOptions,
): Promise<ChildService> {
  const url = `http://${LOOPBACK}:${port}`;
  const child = await supervise({
    program: process.execPath,
    args: [CLI, command],
    dir,
    logName: `${command}.log`,
    cwd: process.cwd(),
    env: { ...process.env, ...variables, HOST: LOOPBACK, PORT: String(port) },
  });

  // A server that has run for a while has outlived earlier errors, so only its last line tells.
  async function failure(summary: string): Promise<UserError> {
    const lastLine = (await child.readLog()).trimEnd().split('\n').at(-1);
    return new UserError(`${summary} The last line of ${child.logPath}:\n  ${lastLine}`);
  }

  let isStopping = false;
  void child.ended.then(async (status) => {
    if (isStopping) return;
    const how = typeof status === 'number' ? `exit code ${status}` : status;
    onCrash(await failure(`${TITLES[command]} ended unexpectedly (${how}).`));
  });

  const answersReady = () =>
    fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5000) })
      .then(async (response) => {
        await response.arrayBuffer();
        return response.ok;
      })
      .catch(() => false);

  return {
    url,
    logPath: child.logPath,
    async untilReady() {
      const settled = await pollUntil(() => signal.aborted || answersReady(), READY_TIMEOUT_MS);
      signal.throwIfAborted();
      if (settled) return;
      throw await failure(`${TITLES[command]} was not ready in ${READY_TIMEOUT_MS / 1000} s.`);
    },
    stop() {
      isStopping = true;
      return child.stop();
    },
  };
}
