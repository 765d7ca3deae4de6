import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { execa } from 'execa';
import { createTransport } from 'nodemailer';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { birthOf } from '#local-stack/process-table.js';
import { runCli, startCli, tempDir } from './support/cli.js';
import { startMailbox } from './support/mailbox.js';
import { freshSettings } from './support/stack.js';

const RETRIED = /(whd_\w+) .* attempt 1 +verified +answered 500[^]*\1 .* attempt 2 +verified +answered 204/;

async function startDev(dir: string, flags: string[] = [], env = {}) {
  const dev = startCli(['dev', '--dir', dir, ...flags], { PORT: '0', ...env });
  const [, api] = await dev.waitFor(/API +(http:\/\/127\.0\.0\.1:\d+\/api\/v1)\n/);
  const settings = parse(await readFile(join(dir, 'env')));
  async function list(path: string) {
    const headers = {
      authorization: `Bearer ${settings.HOOKRAIL_OPERATOR_KEY}`,
      'hookrail-workspace': 'demo',
    };
    return (
      (await (await fetch(api + path, { headers })).json()) as { data: { id: string; status: string }[] }
    ).data;
  }
  return { ...dev, settings, list };
}

/** The children of `parent`, with their own children and their watchers. */
async function processesUnder(parent: number) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=,ppid=,pgid=,args='], { lines: true });
  const all = stdout.map((line) => {
    const [pid, ppid, pgid] = line.trim().split(/\s+/, 3).map(Number);
    return { pid: pid!, ppid: ppid!, pgid: pgid!, line };
  });
  const children = all.filter(({ ppid }) => ppid === parent).map(({ pid }) => pid);
  return all.filter(({ ppid, pgid }) => children.includes(ppid) || children.includes(pgid));
}

async function stillRunning(processes: { pid: number; line: string }[]) {
  const births = await Promise.all(processes.map(({ pid }) => birthOf(pid)));
  return processes.filter((_, index) => births[index] !== undefined).map(({ line }) => line);
}

describe('hookrail dev', () => {
  it('runs the demo from nothing, restarts with its keys and data, and leaves no process', async () => {
    const dir = await tempDir();
    const first = await startDev(dir);
    await first.waitFor(RETRIED);
    await first.waitFor(/payment\.pending .* verified/);
    await first.waitFor(/deal\.created .* verified/);

    await first.waitFor(/Operator UI +http:\S+\/portal\/operator /);
    const [, origin, token] = await first.waitFor(/Reactivate it:\s+(\S+)\/portal\/#token=(\S+)\n/);
    const statuses = await first.list('/endpoints');
    expect(statuses.map(({ status }) => status)).toEqual(['DISABLED_FAILING', 'ACTIVE', 'ACTIVE']);
    await fetch(`${origin}/api/v1/endpoints/${statuses[0]!.id}/enable`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: '{"catchUp":true}',
    });
    await first.waitFor(/(whd_\w+) .* answered 503[^]*\1 .* verified +answered 204/);

    expect((await stat(join(dir, 'env'))).mode & 0o777).toBe(0o600);
    expect(Object.keys(first.settings).sort()).toEqual([
      'DATABASE_URL',
      'HOOKRAIL_ALLOWED_NETWORKS',
      'HOOKRAIL_ENCRYPTION_KEY',
      'HOOKRAIL_MAIL_FROM',
      'HOOKRAIL_OPERATOR_KEY',
      'KAFKA_BROKERS',
      'SMTP_URL',
    ]);
    const rival = await runCli(['dev', '--dir', dir], { PORT: '0' });
    expect(rival.stderr).toContain('in use by another Hookrail');
    expect(existsSync(join(dir, 'env'))).toBe(true);

    const endpoints = (await first.list('/endpoints')).map(({ id }) => id);
    const database = new pg.Pool({ connectionString: first.settings.DATABASE_URL });
    await database.query(
      `insert into hookrail.alerts (endpoint_id, kind, url, failing_since, last_error, deliveries, due_at)
       select id, 'failing', url, now(), 'HTTP 500', 0, now() from hookrail.endpoints limit 1`,
    );
    await database.end();
    await first.waitFor(/Mail to owner@example\.com: \[Demo\] .*failing[^]*HTTP 500/);

    const firstProcesses = await processesUnder(first.pid);
    expect(await first.stop('SIGINT')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await stillRunning(firstProcesses)).toEqual([]);
    expect(existsSync(join(dir, 'env'))).toBe(false);

    // From a shell that has loaded the first run's env file.
    const second = await startDev(dir, [], first.settings);
    await second.waitFor(RETRIED);
    expect(second.settings).toEqual(first.settings);
    expect((await second.list('/endpoints')).map(({ id }) => id)).toEqual(endpoints);

    const secondProcesses = await processesUnder(second.pid);
    expect(secondProcesses.length).toBeGreaterThan(4);
    await second.stop('SIGKILL');
    await vi.waitFor(async () => expect(await stillRunning(secondProcesses)).toEqual([]), {
      timeout: 30_000,
      interval: 200,
    });
  }, 240_000);

  it('uses the services and settings in the environment, and stops when a child dies', async () => {
    await using mailbox = await startMailbox();
    const env = {
      ...(await freshSettings()),
      SMTP_URL: mailbox.url,
      HOOKRAIL_MAIL_FROM: 'Acme <hooks@acme.test>',
      HOOKRAIL_OPERATOR_KEY: 'a key of my own, with $igns & spaces #1',
    };
    const dev = await startDev(await tempDir(), [], env);
    await dev.waitFor(
      /Using the Kafka[^]*Using the PostgreSQL[^]*Using the mail server[^]*The demo stays off/,
    );
    expect(dev.settings).toMatchObject(env);

    const processes = await processesUnder(dev.pid);
    const dispatcher = processes.find(({ ppid, line }) => ppid === dev.pid && line.endsWith(' dispatcher'));
    process.kill(dispatcher!.pid, 'SIGKILL');

    const { exitCode, stderr } = await dev.ended;
    expect(exitCode).toBe(1);
    expect(stderr).toContain('The dispatcher ended unexpectedly (SIGKILL)');
    expect(await stillRunning(processes)).toEqual([]);
  });

  it('prints mail, but runs neither the API nor a dispatcher, with --services-only', async () => {
    const dir = await tempDir();
    const dev = startCli(['dev', '--services-only', '--dir', dir], await freshSettings());
    await dev.waitFor(/are ready/);

    const { SMTP_URL, HOOKRAIL_MAIL_FROM: from } = parse(await readFile(join(dir, 'env')));
    await createTransport(SMTP_URL).sendMail({
      from,
      to: 'a@example.com',
      subject: 'Olá',
      text: 'One\n\x1b[2JTwo',
    });
    await dev.waitFor(/Mail to a@example\.com: Olá\n  \| One\n  \| \\u001b\[2JTwo\n/);
    expect(await processesUnder(dev.pid)).toEqual([]);
    expect((await dev.stop()).exitCode).toBe(0);
  });

  it('reports a busy PORT before it starts any service, and removes a stale env file', async () => {
    const dir = await tempDir();
    await writeFile(join(dir, 'env'), 'KAFKA_BROKERS=stale:1\n');
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());

    const PORT = String((server.address() as AddressInfo).port);
    const { exitCode, stderr } = await runCli(['dev', '--dir', dir], { PORT });

    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^.*it is in use.*PORT.*$/);
    expect([existsSync(join(dir, 'env')), existsSync(join(dir, 'services'))]).toEqual([false, false]);
  });
});
