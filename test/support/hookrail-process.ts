import { fileURLToPath } from 'node:url';
import { execa, type Options } from 'execa';
import { until } from './until.js';

export const CLI = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));

export type Environment = Record<string, string | undefined>;

export interface RunOptions extends Pick<Options, 'input' | 'cwd'> {
  /** The command of another build. */
  cli?: string;
}

/** Runs the built command with these settings and no others. It never rejects; look at `exitCode`. */
export function hookrail(args: string[], env: Environment, { cli = CLI, ...options }: RunOptions = {}) {
  return execa(process.execPath, [cli, ...args], {
    ...options,
    env: { PATH: process.env.PATH, ...env },
    extendEnv: false,
    reject: false,
    all: true,
    forceKillAfterDelay: false,
  });
}

/** Starts `hookrail api` or `hookrail dispatcher` on a free port, and waits until it listens. */
export async function startServer(args: string[], env: Environment, options?: RunOptions) {
  const child = hookrail(args, { PORT: '0', ...env }, options);
  let output = '';
  child.all.on('data', (chunk) => (output += chunk));
  const url = await until(`hookrail ${args[0]} to listen`, () => {
    if (child.exitCode !== null) throw new Error(`hookrail ${args[0]} exited:\n${output}`);
    return /"url":"([^"]+)"/.exec(output)?.[1];
  });

  const server = {
    url,
    pid: child.pid!,
    exited: child.then(({ exitCode }) => exitCode),
    output: () => output,
    isReady: async () => (await fetch(`${url}/readyz`)).ok,
    ready: () =>
      until(`hookrail ${args[0]} to be ready`, server.isReady, 60_000).catch((error) => {
        throw new Error(`${error.message}:\n${output}`);
      }),
    /** The value of one series, such as `hookrail_events_total{result="routed"}`. */
    async metric(series: string) {
      const headers = { authorization: `Bearer ${env.HOOKRAIL_OPERATOR_KEY}` };
      const lines = (await (await fetch(`${url}/metrics`, { headers })).text()).split('\n');
      return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length));
    },
    signal: (name: NodeJS.Signals) => child.kill(name),
    /** SIGTERM. Resolves with the exit code. */
    stop: () => (child.kill('SIGTERM'), server.exited),
    kill: () => (child.kill('SIGKILL'), server.exited),
  };
  return server;
}

export type Server = Awaited<ReturnType<typeof startServer>>;
