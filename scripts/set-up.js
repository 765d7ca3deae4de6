// Makes a clone ready to run: installs what the lockfile names, then builds. It runs before
// anything is installed, so it may import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function readJson(...path) {
  return JSON.parse(readFileSync(join(root, ...path), 'utf8'));
}

function installedVersion(packagePath) {
  try {
    return readJson(packagePath, 'package.json').version;
  } catch {
    return undefined;
  }
}

/** Compares versions, not file times, which a checkout or a copy changes for no reason. */
function matchesLockfile() {
  // npm writes this file last, so an interrupted install lacks it.
  if (!existsSync(join(root, 'node_modules', '.package-lock.json'))) return false;
  return Object.entries(readJson('package-lock.json').packages).every(([path, locked]) => {
    if (!path.startsWith('node_modules/') || locked.link) return true;
    const version = installedVersion(path);
    return version === undefined ? locked.optional : version.replace(/^v/, '') === locked.version;
  });
}

/** It prints to standard error, since `npm pack` answers on standard output. */
function npm(...args) {
  const { status, error } = spawnSync('npm', args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (error) console.error(`Could not run npm: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

if (!matchesLockfile()) {
  console.error('Installing dependencies');
  // The compiler is a development dependency, which NODE_ENV=production would leave out. `--global` is
  // inherited when npm installs from a git URL, and one of the scripts is this one.
  npm('ci', '--include=dev', '--global=false', '--ignore-scripts', '--loglevel=error');
}
npm('run', '--silent', 'build');
