import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { findOnPath, installFromConda, type Prerequisite } from '#local-stack/programs.js';

/** Puts `program` on the PATH of the test run, installing it if it can, or says what to type. */
export async function ensureProgram(program: string, prerequisite: Prerequisite) {
  if (findOnPath(program) || (await installWithApt(prerequisite))) return;
  const prefix = await installFromConda(prerequisite, { onProgress: console.log });
  process.env.PATH = [process.env.PATH, join(prefix, 'bin')].join(delimiter);
}

export const ensureKcat = () =>
  ensureProgram('kcat', { title: 'kcat', apt: 'kcat', conda: 'kafkacat', brew: 'kcat' });

async function installWithApt({ title, apt }: Prerequisite) {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return false;
  console.log(`${title} was not found. Installing it with apt-get`);
  const run = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' }, stdin: 'ignore', reject: false });
  await run`apt-get update`;
  const { failed } =
    await run`apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=120 ${apt}`;
  return !failed;
}
