import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { birthOf } from './process-table.js';

/**
 * An empty file that says "this process is at work here". All is in its name, so it is never half
 * written, and it lapses by itself when the process ends or when the folder is copied elsewhere.
 */
export interface ProcessMark {
  pid: number;
  path: string;
  remove(): Promise<void>;
}

type Role = 'owner' | 'child';

const marksDir = (dir: string) => join(dir, '.processes');

function markAt(path: string, pid: number): ProcessMark {
  return { pid, path, remove: () => rm(path, { force: true }) };
}

export async function addMark(dir: string, role: Role, pid: number): Promise<ProcessMark> {
  await mkdir(marksDir(dir), { recursive: true });
  const { ino } = await stat(dir);
  const path = join(marksDir(dir), [role, pid, (await birthOf(pid)) ?? 'ended', ino, randomUUID()].join('.'));
  await writeFile(path, '');
  return markAt(path, pid);
}

/** Also clears away the marks that have lapsed. */
export async function liveMarks(dir: string, role: Role): Promise<ProcessMark[]> {
  const { ino } = await stat(dir);
  const live: ProcessMark[] = [];
  for (const name of await readdir(marksDir(dir))) {
    const [markRole, pid, birth, markIno] = name.split('.');
    if (markRole !== role) continue;
    const mark = markAt(join(marksDir(dir), name), Number(pid));
    if (markIno === String(ino) && birth === (await birthOf(mark.pid))) live.push(mark);
    else await mark.remove();
  }
  return live;
}
