import { randomInt } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '#runtime/user-error.js';
import { hasErrorCode } from './files.js';
import { pollUntil } from './poll.js';
import { addMark, liveMarks } from './process-marks.js';
import { signalIfRunning } from './process-table.js';

/** The sole right to use a folder. It ends with the process that holds it, however that ends. */
export interface Claim {
  release(): Promise<void>;
}

const ATTEMPTS = 5;
const LEFTOVER_TIMEOUT_MS = 30_000;

/** Claims `dir`, creating it if need be, or says who has it. */
export async function claimFolder(dir: string): Promise<Claim> {
  for (let attempt = 1; ; attempt++) {
    const outcome = await tryClaim(dir);
    if ('release' in outcome) return outcome;
    if (attempt === ATTEMPTS) {
      throw new UserError(
        `${dir} is in use by another Hookrail (process ${outcome.ownerPid}). ` +
          'Stop that one, or choose another folder with --dir.',
      );
    }
    await backOff();
  }
}

/** Claims `dir` as soon as it is free. */
export async function waitForFolder(dir: string, signal?: AbortSignal): Promise<Claim> {
  for (;;) {
    signal?.throwIfAborted();
    const outcome = await tryClaim(dir);
    if ('release' in outcome) return outcome;
    await backOff();
  }
}

// Two that arrive together see each other and both withdraw; chance lets one return first.
const backOff = () => sleep(randomInt(20, 200));

async function tryClaim(dir: string): Promise<Claim | { ownerPid: number }> {
  // Mark first, look second: of two contenders, at least one sees the other.
  const mine = await markAsOwner(dir);
  try {
    const rival = (await liveMarks(dir, 'owner')).find((mark) => mark.path !== mine.path);
    if (rival) {
      await mine.remove();
      return { ownerPid: rival.pid };
    }
    await endLeftovers(dir);
    return { release: () => mine.remove() };
  } catch (error) {
    await mine.remove();
    throw error;
  }
}

async function markAsOwner(dir: string) {
  try {
    await mkdir(dir, { recursive: true });
    return await addMark(dir, 'owner', process.pid);
  } catch (error) {
    if (!hasErrorCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'ENOSPC')) throw error;
    throw new UserError(`Cannot write to the folder ${dir} (${error.message}).`);
  }
}

/** Children of an earlier owner may still be shutting down, or have lost their watcher too. */
async function endLeftovers(dir: string): Promise<void> {
  const leftovers = await liveMarks(dir, 'child');
  for (const { pid } of leftovers) signalIfRunning(-pid, 'SIGKILL');
  if (await pollUntil(async () => (await liveMarks(dir, 'child')).length === 0, LEFTOVER_TIMEOUT_MS)) return;
  const pids = leftovers.map(({ pid }) => pid).join(', ');
  throw new UserError(`Process ${pids} of an earlier run still uses ${dir}. End it, and try again.`);
}
