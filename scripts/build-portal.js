// Bundles the portal into dist/portal, unless that was made from the same sources and packages.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const root = fileURLToPath(new URL('..', import.meta.url));
const portal = join(root, 'apps/portal');
const stampFile = join(root, 'dist/.portal-sources');

const sources = readdirSync(portal, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => relative(root, join(entry.parentPath, entry.name)))
  .filter((path) => !/generated|node_modules|\.spec\.ts$/.test(path))
  .sort();
const hash = createHash('sha256');
for (const path of [...sources, 'libs/domain/src/type-patterns.ts', 'package-lock.json'])
  hash.update(path).update(readFileSync(join(root, path)));
const stamp = hash.digest('hex');

const isBuilt = existsSync(join(root, 'dist/portal/index.html')) && existsSync(stampFile);
if (!isBuilt || readFileSync(stampFile, 'utf8') !== stamp) {
  // Any other value would bundle React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({ root: portal, logLevel: 'warn' });
  const assets = join(root, 'dist/portal/assets');
  for (const name of readdirSync(assets)) {
    writeFileSync(join(assets, `${name}.gz`), gzipSync(readFileSync(join(assets, name))));
  }
  writeFileSync(stampFile, stamp);
}
