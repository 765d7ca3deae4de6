import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { waitForFolder } from './claim.js';
import { readIfPresent, writeWhole } from './files.js';

export function cacheRoot(): string {
  const configured = process.env.XDG_CACHE_HOME;
  return join(configured && isAbsolute(configured) ? configured : join(homedir(), '.cache'), 'hookrail');
}

export interface CacheEntry {
  dir: string;
  /** The subfolder of `dir` that `download` creates. */
  content: string;
  download(): Promise<void>;
}

/**
 * Returns the entry's content folder, downloading it if it is not whole. One process downloads while
 * others wait. The list of files is written last, so an interrupted download is simply done again.
 */
export async function cached(entry: CacheEntry, signal?: AbortSignal): Promise<string> {
  const contentDir = join(entry.dir, entry.content);
  const listPath = join(entry.dir, 'downloaded-files');
  const isWhole = async () => {
    const names = (await readIfPresent(listPath).catch(() => undefined))?.split('\n');
    return names?.every((name) => existsSync(join(contentDir, name))) ?? false;
  };
  if (await isWhole()) return contentDir;

  const claim = await waitForFolder(entry.dir, signal);
  try {
    if (!(await isWhole())) {
      await rm(listPath, { force: true });
      await rm(contentDir, { recursive: true, force: true });
      await entry.download();
      await writeWhole(listPath, (await readdir(contentDir)).join('\n'));
    }
    return contentDir;
  } finally {
    await claim.release();
  }
}
