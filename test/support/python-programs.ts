import { join } from 'node:path';
import { execa } from 'execa';
import { cached, cacheRoot } from '#local-stack/cache.js';
import { findOnPath, installAdvice, installFromConda } from '#local-stack/programs.js';
import { runStep } from '#local-stack/run-step.js';

export const PYTHON = {
  title: 'Python 3.10 or later',
  apt: 'python3-venv',
  conda: 'python=3.12',
  brew: 'python',
};

/** One that can make a virtual environment, which Debian's cannot without a further package. */
export async function findPython() {
  const check = 'import ensurepip, sys; assert sys.version_info >= (3, 10)';
  const { failed } = await execa('python3', ['-c', check], { reject: false });
  if (!failed) return findOnPath('python3')!;
  return join(await installFromConda(PYTHON, { onProgress: console.log }), 'bin', 'python3');
}

/** Installs a program from PyPI into a virtual environment in the cache folder, and returns its path. */
export async function ensurePythonProgram(name: string, version: string) {
  const dir = join(cacheRoot(), `${name}-${version}`);
  const venv = join(dir, 'venv');
  const program = join(venv, 'bin', name);

  async function download() {
    const python = await findPython();
    const needsPython = `${name} needs Python 3.10 or later, with venv. ${installAdvice(PYTHON)}`;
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
