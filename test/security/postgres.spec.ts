import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject, it, onTestFinished } from 'vitest';
import { Database } from '#database/database.js';
import { handOver, serverAccount } from '#local-stack/postgres-account.js';
import { startPostgres } from '#local-stack/postgres.js';
import { checkDatabase } from '../../apps/cli/src/doctor/check-database.js';
import { makeCertificate } from '../support/certificates.js';
import { runCli, tempDir } from '../support/cli.js';
import { throughPgBouncer } from '../support/pgbouncer.js';
import { freshSettings, startStack } from '../support/stack.js';

const IGNORING = 'ignore_startup_parameters = options,statement_timeout,idle_in_transaction_session_timeout';

it('reaches PostgreSQL over verified TLS with a client certificate', async () => {
  const dir = await tempDir();
  const issuer = await makeCertificate('authority', { isAuthority: true });
  const server = await makeCertificate('localhost', { issuer });
  const client = await makeCertificate('hookrail', { issuer });
  const files = {
    ca: issuer.cert,
    server: `${server.cert}\n${server.key}`,
    cert: client.cert,
    key: client.key,
    hba: 'host postgres all all scram-sha-256\nhostssl all all all cert\n',
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), text, { mode: 0o600 });
  await handOver(dir, await serverAccount(dir));
  const postgres = await startPostgres({
    dir,
    fsync: false,
    sharedBuffers: '16MB',
    settings: {
      ssl: true,
      ssl_ca_file: join(dir, 'ca'),
      ssl_cert_file: join(dir, 'server'),
      ssl_key_file: join(dir, 'server'),
      hba_file: join(dir, 'hba'),
    },
  });
  onTestFinished(() => postgres.stop());
  const env = await freshSettings({ postgresUrl: postgres.url });
  const { port, pathname } = new URL(env.DATABASE_URL);
  const plain = `postgres://hookrail@localhost:${port}${pathname}`;
  const trusting = `${plain}?sslmode=require&sslrootcert=${dir}/ca`;
  const DATABASE_URL = `${trusting}&sslcert=${dir}/cert&sslkey=${dir}/key`;

  // This goes through both TypeORM and pg's own pools.
  expect(await runCli(['migrate'], { ...env, DATABASE_URL })).toMatchObject({ exitCode: 0, stderr: '' });

  for (const [url, fix] of [
    [plain, 'sslmode=verify-full'],
    [`${plain}?sslmode=require`, 'sslrootcert'],
    [DATABASE_URL.replace('localhost', '127.0.0.1'), 'Name the host'],
    [trusting, 'sslcert'],
  ]) {
    const { findings } = await checkDatabase(url, undefined);
    expect(findings).toMatchObject([{ level: 'FAULT', fix: expect.stringContaining(fix) }]);
  }
});

it('refuses PgBouncer in transaction mode in every command, and says what to do', async () => {
  const env = await freshSettings();
  const DATABASE_URL = await throughPgBouncer(env.DATABASE_URL, ['pool_mode = transaction', IGNORING]);

  for (const command of ['api', 'dispatcher', 'migrate', 'doctor']) {
    expect(await runCli([command], { ...env, DATABASE_URL, PORT: '0' })).toMatchObject({
      exitCode: 1,
      all: expect.stringMatching(/PgBouncer in transaction mode.*pool_mode=session/),
    });
  }
});

it.each([
  ['pool_mode = transaction'],
  ['pool_mode = transaction', 'server_round_robin = 1', 'min_pool_size = 3'],
  ['pool_mode = statement'],
])('runs no statement through PgBouncer with %s %s', async (...settings) => {
  const database = new Database(await throughPgBouncer(inject('postgresUrl'), settings));
  onTestFinished(() => database.close());

  await expect(database.hot.query('select')).rejects.toThrow('pool_mode=session');
});

it('delivers through PgBouncer in session mode, with its session settings in force', async () => {
  const settings = ['pool_mode = session', 'default_pool_size = 50'];
  await using stack = await startStack({
    postgresUrl: await throughPgBouncer(inject('postgresUrl'), settings),
  });
  const database = new Database(stack.env.DATABASE_URL);
  onTestFinished(() => database.close());
  const endpoint = await stack.endpoint();

  await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');

  const { rows } = await database.hot.query(
    `select current_setting('enable_seqscan') as scans, current_setting('statement_timeout') as timeout`,
  );
  expect(rows).toEqual([{ scans: 'off', timeout: '10s' }]);
});
