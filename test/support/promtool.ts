import { join } from 'node:path';
import { execa } from 'execa';
import { cached, cacheRoot } from '#local-stack/cache.js';
import { findOnPath, installFromConda } from '#local-stack/programs.js';

export const PROMTOOL = { title: 'promtool', apt: 'prometheus', conda: 'prometheus', brew: 'prometheus' };

/** The path of promtool, which is fetched if need be. */
export async function ensurePromtool() {
  const found = findOnPath('promtool');
  if (found) return found;
  if (findOnPath('apt-get')) {
    const unpacked = await unpackFromApt().catch(() => undefined);
    if (unpacked) return unpacked;
  }
  return join(await installFromConda(PROMTOOL, { onProgress: console.log }), 'bin', 'promtool');
}

/** Only unpacked, since installing the package would start a server. */
async function unpackFromApt() {
  const dir = join(cacheRoot(), 'promtool');
  async function download() {
    const run = execa({ cwd: dir, stdin: 'ignore', shell: true });
    // Newer releases of Debian have it in a package of its own.
    const fetch = 'apt-get download promtool || apt-get download prometheus';
    await run(`${fetch} || (apt-get update && (${fetch}))`);
    await run('for file in *.deb; do dpkg-deb --extract "$file" root && rm "$file"; done');
  }
  await cached({ dir, content: 'root', download });
  return join(dir, 'root/usr/bin/promtool');
}
