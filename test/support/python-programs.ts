import { join } from 'node:path';
import { cached, cacheRoot } from '#local-stack/cache.js';
import { findOnPath, installAdvice } from '#local-stack/programs.js';
import { runStep } from '#local-stack/run-step.js';

const PYTHON = { title: 'Python', apt: 'python3-venv', conda: 'python', brew: 'python' };

/** Installs a program from PyPI into a virtual environment in the cache folder, and returns its path. */
export async function ensurePythonProgram(name: string, version: string) {
  const dir = join(cacheRoot(), `${name}-${version}`);
  const venv = join(dir, 'venv');
  const program = join(venv, 'bin', name);

  async function download() {
    const python = findOnPath('python3');
    const needsPython = `${name} needs Python 3.10 or later, with venv. ${installAdvice(PYTHON)}`;
    if (!python) throw new Error(needsPython);
    console.log(`Installing ${name} ${version} from PyPI into ${dir}`);
    await runStep({ program: python, args: ['-m', 'venv', venv], dir, logName: 'venv.log' }, needsPython);
    const args = ['install', `${name}==${version}`];
    await runStep(
      { program: join(venv, 'bin', 'pip'), args, dir, logName: 'pip.log' },
      `${name} could not be installed. Run the tests again once this works: python3 -m pip ${args.join(' ')} --dry-run`,
    );
  }
  await cached({ dir, content: 'venv', download });
  return program;
}
