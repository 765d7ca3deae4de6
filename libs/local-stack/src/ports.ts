import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { join } from 'node:path';
import getPort from 'get-port';
import { readIfPresent, writeWhole } from './files.js';

export const LOOPBACK = '127.0.0.1';

/** The ports that the service in `dir` had last time, with a new one for each that is taken. */
export async function choosePorts<Name extends string>(
  dir: string,
  names: readonly Name[],
): Promise<Record<Name, number>> {
  const ports = {} as Record<Name, number>;
  for (const name of names) {
    const path = join(dir, `${name}.port`);
    const last = Number(await readIfPresent(path));
    ports[name] = (await isFree(last)) ? last : await freePort();
    if (ports[name] !== last) await writeWhole(path, `${ports[name]}\n`);
  }
  return ports;
}

export const freePort = (): Promise<number> => getPort({ host: LOOPBACK, port: candidates() });

// Below the range of outgoing connections, one of which could take the port while its service is down.
const candidates = () => Array.from({ length: 50 }, () => randomInt(15_000, 32_000));

// get-port cannot answer this: it withholds the ports that it has lately handed out.
async function isFree(port: number): Promise<boolean> {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return false;
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}
