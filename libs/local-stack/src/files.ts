import { readFile, rename, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

export function hasErrorCode(error: unknown, ...codes: string[]): error is NodeJS.ErrnoException {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** A crash leaves the old content or the new, never a part. The caller holds the folder's claim. */
export async function writeWhole(path: string, content: string, mode = 0o644): Promise<void> {
  await writeFile(`${path}.new`, content, { mode, flush: true });
  await rename(`${path}.new`, path);
}

/** Whether every user may pass through all the folders down to `dir`, which must be a real path. */
export async function isReachableByAll(dir: string): Promise<boolean> {
  const { mode } = await stat(dir);
  if ((mode & 0o001) === 0) return false;
  return dirname(dir) === dir || isReachableByAll(dirname(dir));
}
