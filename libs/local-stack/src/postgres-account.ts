import { chmod, open, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { UserError } from '#runtime/user-error.js';
import { isReachableByAll } from './files.js';
import type { Command } from './supervised-process.js';

export type Account = NonNullable<Command['user']>;

/** PostgreSQL refuses to run as root, so root runs it as someone else. Undefined for all other users. */
export async function serverAccount(dir: string): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const data = await stat(join(dir, 'data')).catch(() => undefined);
  if (data && data.uid !== 0) return { uid: data.uid, gid: data.gid };

  // An install from conda-forge or Homebrew creates no `postgres` user.
  for (const name of ['postgres', 'nobody']) {
    const id = (flag: string) => execa('id', [flag, name], { reject: false });
    const [user, group] = await Promise.all([id('-u'), id('-g')]);
    if (!user.failed && !group.failed) return { uid: Number(user.stdout), gid: Number(group.stdout) };
  }
  throw new UserError('PostgreSQL does not run as root. Add a user for it with: useradd --system postgres');
}

export async function handOver(path: string, account: Account | undefined): Promise<void> {
  if (!account || (await stat(path)).uid === account.uid) return;
  await execa('chown', ['-R', `${account.uid}:${account.gid}`, path]);
}

/**
 * Calls `launch` with a path by which `account` can reach `dir`, and what a command needs to use it.
 * Under a closed folder such as /root, that is an inherited descriptor: it opens `dir` alone to the
 * server, and no permission above it changes.
 */
export async function withAccess<Result>(
  dir: string,
  account: Account | undefined,
  launch: (path: string, access: Pick<Command, 'user' | 'sharedFd' | 'cwd'>) => Promise<Result>,
): Promise<Result> {
  if (!account) return launch(dir, {});
  await chmod(dir, 0o755);
  const access = { user: account, cwd: '/' };
  const realDir = await realpath(dir);
  if (await isReachableByAll(realDir)) return launch(realDir, access);
  if (process.platform !== 'linux') {
    throw new UserError(
      `PostgreSQL does not run as root, and no other user can reach ${dir}. Run without sudo.`,
    );
  }
  const folder = await open(dir, 'r');
  try {
    return await launch('/proc/self/fd/3', { ...access, sharedFd: folder.fd });
  } finally {
    await folder.close();
  }
}
