import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { UserError } from '#runtime/user-error.js';
import { cached, cacheRoot } from './cache.js';
import { runStep } from './run-step.js';
import type { SetUpOptions } from './start-options.js';

/** An outside program, and its package's name with each installer. */
export interface Prerequisite {
  title: string;
  conda: string;
  apt: string;
  brew: string;
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string): string | undefined {
  const dirs = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return dirs.map((dir) => resolve(dir, name)).find(isProgram);
}

export function installAdvice(...prerequisites: Prerequisite[]): string {
  const names = (installer: 'apt' | 'brew') => prerequisites.map((each) => each[installer]).join(' ');
  const line =
    process.platform === 'darwin' ? `brew install ${names('brew')}` : `sudo apt-get install ${names('apt')}`;
  return `Install ${prerequisites.length > 1 ? 'them' : 'it'} with: ${line}`;
}

/** Returns the folder that holds the package's `bin`. Without micromamba, says what to type instead. */
export async function installFromConda(
  prerequisite: Prerequisite,
  { signal, onProgress }: SetUpOptions,
  root = cacheRoot(),
): Promise<string> {
  const { title, conda } = prerequisite;
  const dir = join(root, `conda-${conda.replaceAll(/\W+/g, '-')}`);
  const prefix = join(dir, 'env');
  const micromamba = findOnPath('micromamba');
  const missing = new UserError(`${title} is needed, and was not found. ${installAdvice(prerequisite)}`);
  if (!micromamba && !existsSync(prefix)) throw missing;

  async function download() {
    if (!micromamba) throw missing;
    onProgress?.(`${title} was not found. Installing it from conda-forge into ${dir}`);
    const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', conda];
    await runStep(
      { program: micromamba, args, dir, logName: 'micromamba.log' },
      `${title} is needed, and could not be downloaded from conda-forge. ${installAdvice(prerequisite)}`,
      signal,
    );
  }
  return cached({ dir, content: 'env', download }, signal);
}
