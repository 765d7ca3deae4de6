import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { freePort, LOOPBACK } from '#local-stack/ports.js';
import { handOver, serverAccount } from '#local-stack/postgres-account.js';
import { supervise } from '#local-stack/supervised-process.js';
import { tempDir } from './cli.js';
import { until } from './until.js';

/** Puts PgBouncer before a server until the test ends, and answers with the URL that leads through it. */
export async function throughPgBouncer(databaseUrl: string, settings: string[]): Promise<string> {
  const url = new URL(databaseUrl);
  const dir = await tempDir();
  const port = await freePort();
  await writeFile(join(dir, 'users'), `"${url.username}" "${url.password}"\n`);
  await writeFile(
    join(dir, 'pgbouncer.ini'),
    `[databases]
* = host=${url.hostname} port=${url.port}
[pgbouncer]
listen_addr = ${LOOPBACK}
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
${settings.join('\n')}
`,
  );
  const user = await serverAccount(dir);
  await handOver(dir, user);
  const child = await supervise({ program: 'pgbouncer', args: ['pgbouncer.ini'], dir, logName: 'log', user });
  onTestFinished(() => child.kill());
  await until('PgBouncer to listen', async () => {
    const log = await child.readLog();
    if (child.hasEnded) throw new Error(`PgBouncer ended:\n${log}`);
    return log.includes('process up');
  });
  url.port = String(port);
  return url.href;
}
