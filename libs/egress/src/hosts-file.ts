import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';

/** The addresses of each name in the hosts file. Having no such file is the same as an empty one. */
export async function readHostsFile(): Promise<Map<string, string[]>> {
  const text = await readFile('/etc/hosts', 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'EACCES') return '';
    throw error;
  });
  const hosts = new Map<string, string[]>();
  for (const line of text.toLowerCase().replace(/#.*/g, '').split('\n')) {
    const [address = '', ...names] = line.trim().split(/\s+/);
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}
