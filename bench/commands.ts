import { execa } from 'execa';
import { hookrail } from '../test/support/hookrail-process.js';
import { TYPE, unique, type Stack } from '../test/support/stack.js';
import { median } from './workload.js';

async function medianMs(runs: number, work: () => Promise<unknown>): Promise<number> {
  const times = [];
  while (times.length < runs) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

/** Milliseconds until each command has ended, or is ready to serve. Those that read input get one line. */
export async function timeCommands(stack: Stack): Promise<Record<string, number>> {
  const run = (command: string, input?: object) => async () => {
    const { exitCode, all } = await hookrail([command], stack.env, { input: JSON.stringify(input) });
    if (exitCode !== 0) throw new Error(`hookrail ${command} failed:\n${all}`);
  };
  const serve = (command: string) => async () => {
    const start = performance.now();
    const server = await stack.start([command]);
    await server.ready();
    const ms = performance.now() - start;
    await server.stop();
    return ms;
  };
  const listen = async () => {
    const child = hookrail(['listen', '--port', '0'], {});
    await new Promise((listening) => child.all.once('data', listening));
    child.kill();
    await child;
  };
  const workspace = unique('w');
  return {
    "Node's bare start-up": await medianMs(9, () =>
      execa(process.execPath, ['-e', ''], { extendEnv: false }),
    ),
    '--help': await medianMs(9, run('--help')),
    listen: await medianMs(3, listen),
    migrate: await medianMs(3, run('migrate')),
    doctor: await medianMs(3, run('doctor')),
    import: await medianMs(3, run('import', { workspace })),
    publish: await medianMs(3, run('publish', { workspace, type: TYPE, data: 1 })),
    rekey: await medianMs(3, run('rekey')),
    api: await serve('api')(),
    dispatcher: await serve('dispatcher')(),
  };
}
