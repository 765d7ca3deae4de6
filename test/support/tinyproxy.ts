import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { freePort } from '#local-stack/ports.js';
import { until } from './until.js';

/** Its own connections come from here, which tells them from direct ones. Only Linux has a second loopback address. */
export const PROXY_SOURCE = process.platform === 'linux' ? '127.0.0.9' : '127.0.0.1';

/** A real forward proxy on loopback, for the user `hookrail`. It is not running until `start`. */
export async function prepareTinyproxy() {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-proxy-'));
  const port = await freePort();
  let child: ResultPromise | undefined;
  let log = '';

  async function stop() {
    child?.kill('SIGKILL');
    await child;
  }

  return {
    port,
    stop,
    log: () => log,
    async start(password: string) {
      await stop();
      const file = join(dir, 'tinyproxy.conf');
      const lines = [
        `Port ${port}`,
        'Listen 127.0.0.1',
        `Bind ${PROXY_SOURCE}`,
        'Timeout 600',
        'LogLevel Info',
      ];
      await writeFile(file, [...lines, `BasicAuth hookrail ${password}`, ''].join('\n'));
      log = '';
      child = execa('tinyproxy', ['-d', '-c', file], { reject: false, all: true });
      child.all!.on('data', (chunk) => (log += chunk));
      await until('tinyproxy to listen', () => log.includes('Accepting connections'));
    },
    async [Symbol.asyncDispose]() {
      await stop();
      await rm(dir, { recursive: true });
    },
  };
}
