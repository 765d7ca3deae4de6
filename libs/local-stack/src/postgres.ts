import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pg from 'pg';
import { LOOPBACK } from './ports.js';
import { handOver, serverAccount, withAccess } from './postgres-account.js';
import {
  clearRemains,
  createData,
  dataVersion,
  readPassword,
  serverEnvironment,
  SUPERUSER,
} from './postgres-data.js';
import { findPostgres } from './postgres-programs.js';
import { Service, type ServiceControls, withControls } from './service.js';
import type { StartOptions } from './start-options.js';
import { supervise } from './supervised-process.js';

export interface PostgresOptions extends StartOptions {
  /** Default true. Without it, data survives a killed server but not a power cut. */
  fsync?: boolean;
  /** Default `1GB`. */
  sharedBuffers?: string;
  /** Server settings that replace or add to ours. */
  settings?: Record<string, string | number | boolean>;
}

export interface LocalPostgres extends ServiceControls {
  /** As `DATABASE_URL` takes it. The user may create further databases. */
  readonly url: string;
  /** Holds `psql`, `pg_dump` and the rest. */
  readonly binDir: string;
}

/** Starts PostgreSQL from `dir`/postgres, and resolves once it answers. */
export async function startPostgres(options: PostgresOptions): Promise<LocalPostgres> {
  const { fsync = true, sharedBuffers = '1GB' } = options;
  const dir = resolve(options.dir, 'postgres');
  const binDir = await findPostgres(await dataVersion(dir), options);
  const account = await serverAccount(dir);
  const settings = {
    listen_addresses: LOOPBACK,
    // A socket's path may be only about 100 bytes long.
    unix_socket_directories: '',
    fsync,
    shared_buffers: sharedBuffers,
    max_wal_size: '8GB',
    max_connections: 300,
    jit: false,
    ...options.settings,
  };
  let password = '';
  const urlFor = (port: number) => `postgres://${SUPERUSER}:${password}@${LOOPBACK}:${port}/postgres`;

  const service = new Service(
    {
      title: 'PostgreSQL',
      dir,
      portNames: ['server'],
      async launch(ports, signal) {
        if (!existsSync(join(dir, 'data'))) await createData({ dir, binDir, account, fsync }, signal);
        password = await readPassword(dir);
        await handOver(join(dir, 'data'), account);
        await clearRemains(dir);
        const flags = Object.entries({ ...settings, port: ports.server }).map(
          ([name, value]) => `--${name}=${value}`,
        );
        return withAccess(dir, account, (path, access) =>
          supervise({
            program: join(binDir, 'postgres'),
            args: ['-D', join(path, 'data'), ...flags],
            dir,
            logName: 'postgres.log',
            env: serverEnvironment(),
            // SIGTERM would wait for every client to disconnect.
            stopSignal: 'SIGINT',
            ...access,
          }),
        );
      },
      readyLine: 'ready to accept connections',
      probe: (ports) => runQuery(urlFor(ports.server)),
      passingFailure: /Address already in use|shared memory block .* is still in use/,
      cleanUp: () => clearRemains(dir),
    },
    options.onCrash,
  );
  await service.start(options.signal);
  return withControls(service, { url: urlFor(service.ports.server), binDir });
}

async function runQuery(url: string): Promise<void> {
  const client = new pg.Client({ connectionString: url, ssl: false, connectionTimeoutMillis: 5000 });
  client.on('error', () => undefined); // The call under way rejects with the same error.
  try {
    await client.connect();
    await client.query('SELECT 1');
  } finally {
    await client.end();
  }
}
