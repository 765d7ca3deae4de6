import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { hookrail, type Environment, type RunOptions } from './hookrail-process.js';

export async function tempDir(): Promise<string> {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-cli-'));
  onTestFinished(() => rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Runs `hookrail` to its end. */
export function runCli(args: string[], env: Environment = {}, input: string | Buffer = '') {
  return hookrail(args, env, { input });
}

/** Starts `hookrail`, and stops it after the test at the latest. */
export function startCli(args: string[], env: Environment = {}, options?: RunOptions) {
  // `dev` finds its cache and Java by these.
  const { HOME, XDG_CACHE_HOME, JAVA_HOME } = process.env;
  const child = hookrail(args, { HOME, XDG_CACHE_HOME, JAVA_HOME, ...env }, options);
  const ended = child.then((result) => result);
  let output = '';
  child.all.on('data', (chunk: Buffer) => (output += chunk.toString()));

  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return ended;
  }
  onTestFinished(async () => {
    await stop();
  });

  /** Resolves once the output so far matches, and rejects if the process ends first. */
  function waitFor(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output);
        if (match) resolve(match);
        else child.all.once('data', look);
      };
      look();
      void ended.then(() => reject(new Error(`It ended without printing ${pattern}:\n${output}`)));
    });
  }

  return { pid: child.pid!, ended, stop, waitFor };
}
