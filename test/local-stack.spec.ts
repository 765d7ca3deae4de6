import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import kafkajs from 'kafkajs';
import pg from 'pg';
import { describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { findJava } from '#local-stack/java.js';
import { startLocalStack } from '#local-stack/local-stack.js';
import { startPostgres } from '#local-stack/postgres.js';
import { birthOf } from '#local-stack/process-table.js';
import { findOnPath } from '#local-stack/programs.js';
import { UserError } from '#runtime/user-error.js';

const PARENT = fileURLToPath(new URL('support/local-stack-parent.js', import.meta.url));
const SMALL = { sharedBuffers: '16MB', fsync: false };
const PATIENTLY = { timeout: 30_000 };

async function tempDir() {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-stack-'));
  onTestFinished(() => rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

async function stoppedAfterTest<Started extends { stop(): Promise<void> }>(starting: Promise<Started>) {
  const started = await starting;
  onTestFinished(() => started.stop());
  return started;
}

/** Starts a stack from a process that leads a group of its own, as a terminal's foreground job does. */
function startParent(options: object, env = {}) {
  const parent = execa(process.execPath, [PARENT, JSON.stringify(options)], {
    env,
    detached: true,
    reject: false,
  });
  const lines = parent.iterable();
  const kill = async () => {
    parent.kill('SIGKILL');
    await parent;
  };
  onTestFinished(kill);
  return { pid: parent.pid!, kill, nextReport: async () => JSON.parse((await lines.next()).value) };
}

async function query(url: string, sql: string) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

async function writeRecord(brokers: string, value: string) {
  const admin = new kafkajs.Kafka({ brokers: [brokers], logLevel: kafkajs.logLevel.NOTHING }).admin();
  await admin.createTopics({ topics: [{ topic: 'kept' }], waitForLeaders: false });
  await admin.disconnect();
  await execa('kcat', ['-P', '-b', brokers, '-t', 'kept'], { input: value });
}

async function readRecords(brokers: string) {
  return (await execa('kcat', ['-C', '-b', brokers, '-t', 'kept', '-e', '-q'])).stdout;
}

/** The given services with their children and watchers. */
async function processesOf(...servicePids: number[]) {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { lines: true });
  return stdout
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter((ids) => ids.some((id) => servicePids.includes(id)))
    .map(([pid, parent]) => ({
      pid: pid!,
      isWatcher: ![pid, parent].some((id) => servicePids.includes(id!)),
    }));
}

async function stillRunning(processes: { pid: number }[]) {
  const births = await Promise.all(processes.map(({ pid }) => birthOf(pid)));
  return processes.filter((_, index) => births[index]);
}

const allEnded = (processes: { pid: number }[]) =>
  expect.poll(() => stillRunning(processes), PATIENTLY).toEqual([]);

describe('restarting', () => {
  it('keeps data and ports through stop, kill and a new stack, in an awkward folder', async () => {
    const closed = await tempDir();
    const dir = join(closed, `Zoë's state, "quoted" $HOME`, 'long'.repeat(40));
    const onCrash = vi.fn();
    const first = await stoppedAfterTest(startLocalStack({ dir, postgres: SMALL, onCrash }));
    const { kafka, postgres } = first;
    await writeRecord(kafka.brokers, 'paid');
    await query(postgres.url, `CREATE TABLE kept AS SELECT 'paid' AS value`);

    await Promise.all([kafka.kill(), postgres.kill()]);
    await Promise.all([kafka.start(), postgres.start()]);
    expect(await readRecords(kafka.brokers)).toBe('paid');

    const processes = await processesOf(kafka.pid, postgres.pid);
    await first.stop();
    await allEnded(processes);

    const second = await stoppedAfterTest(startLocalStack({ dir, postgres: SMALL }));
    expect([second.kafka.brokers, second.postgres.url]).toEqual([kafka.brokers, postgres.url]);
    expect(await readRecords(kafka.brokers)).toBe('paid');
    expect(await query(postgres.url, 'TABLE kept')).toEqual([{ value: 'paid' }]);
    expect(onCrash).not.toHaveBeenCalled();
    expect((await stat(closed)).mode & 0o777).toBe(0o700);
  });

  it('moves to another port when its own has been taken', async () => {
    const dir = await tempDir();
    const first = await startPostgres({ dir, ...SMALL });
    await first.stop();
    const squatter = createServer().listen(Number(new URL(first.url).port), '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await once(squatter, 'listening');

    await expect(first.start()).rejects.toThrow(/PostgreSQL could not start.*Address already in use/s);
    const second = await stoppedAfterTest(startPostgres({ dir, ...SMALL }));
    expect(second.url).not.toBe(first.url);
  });

  it('reports a crash, and comes back although a backend was busy', async () => {
    const onCrash = vi.fn();
    const postgres = await stoppedAfterTest(startPostgres({ dir: await tempDir(), ...SMALL, onCrash }));
    const busy = query(postgres.url, 'DO $$ BEGIN LOOP END LOOP; END $$').catch(() => 'cut off');
    await expect
      .poll(() => query(postgres.url, `SELECT FROM pg_stat_activity WHERE query LIKE 'DO%'`), PATIENTLY)
      .toHaveLength(1);

    process.kill(postgres.pid, 'SIGKILL');
    await expect
      .poll(() => onCrash.mock.lastCall?.[0].message, PATIENTLY)
      .toMatch(/unexpectedly \(SIGKILL\)/);
    await postgres.start();
    expect(await busy).toBe('cut off');
  });
});

describe('when its parent is killed', () => {
  it('is out of reach of Ctrl-C, and leaves no process after kill -9', async () => {
    const parent = startParent({ dir: await tempDir(), postgres: SMALL });
    const { kafka, postgres } = await parent.nextReport();

    process.kill(-parent.pid, 'SIGINT');
    expect(await parent.nextReport()).toEqual({ interrupted: true });
    await writeRecord(kafka.brokers, 'still here');
    await query(postgres.url, 'SELECT 1');

    const processes = await processesOf(kafka.pid, postgres.pid);
    await parent.kill();
    await allEnded(processes);
  });

  it('replaces services that lost their watchers too', async () => {
    const dir = await tempDir();
    const parent = startParent({ dir, postgres: SMALL });
    const { kafka, postgres } = await parent.nextReport();
    await writeRecord(kafka.brokers, 'paid');
    const processes = await processesOf(kafka.pid, postgres.pid);
    const watchers = processes.filter(({ isWatcher }) => isWatcher);
    expect(watchers).toHaveLength(2);
    for (const { pid } of watchers) process.kill(pid, 'SIGKILL');
    await parent.kill();

    const stack = await stoppedAfterTest(startLocalStack({ dir, postgres: SMALL }));
    await allEnded(processes);
    expect(stack.postgres.url).toBe(postgres.url);
    expect(await readRecords(stack.kafka.brokers)).toBe('paid');
  });

  it('starts again from half-made data', async () => {
    const dir = await tempDir();
    const parent = startParent({ dir, postgres: SMALL });
    await vi.waitUntil(() => existsSync(join(dir, 'postgres/data.new/base')), { ...PATIENTLY, interval: 5 });
    await parent.kill();
    await mkdir(join(dir, 'kafka/data.new'), { recursive: true });
    await writeFile(join(dir, 'kafka/data.new/meta.properties'), 'cluster.id=cut sho');

    const stack = await stoppedAfterTest(startLocalStack({ dir, postgres: SMALL }));
    await writeRecord(stack.kafka.brokers, 'paid');
    await query(stack.postgres.url, 'SELECT 1');
  });
});

describe('PostgreSQL', () => {
  it('is durable, speaks UTF8 and wants its password', async () => {
    const url = new URL(inject('postgresUrl'));
    const sql = `SELECT current_setting('fsync') AS fsync, current_setting('server_encoding') AS encoding`;
    expect(await query(url.href, sql)).toEqual([{ fsync: 'on', encoding: 'UTF8' }]);

    url.password = 'wrong';
    await expect(query(url.href, 'SELECT 1')).rejects.toThrow('password authentication failed');
  });
});

describe('a start that cannot succeed', () => {
  it('lets one of two stacks have a folder, and names it to the other', async () => {
    const options = { dir: await tempDir(), kafka: false, postgres: SMALL };
    const parents = [startParent(options), startParent(options)];
    const reports = await Promise.all(parents.map((parent) => parent.nextReport()));

    const winner = reports.findIndex((report) => report.postgres);
    expect(reports[1 - winner].error).toEqual({
      type: 'UserError',
      message: expect.stringContaining(`is in use by another Hookrail (process ${parents[winner]!.pid})`),
    });
    await query(reports[winner].postgres.url, 'SELECT 1');
  });

  it('says why one service failed, and leaves the other stopped', async () => {
    const dir = await tempDir();
    const starting = startLocalStack({
      dir,
      kafka: { settings: { 'num.io.threads': 'many' } },
      postgres: SMALL,
    });

    await expect(starting).rejects.toThrow(UserError);
    await expect(starting).rejects.toThrow(/Kafka.*num\.io\.threads.*format\.log/s);
    expect(existsSync(join(dir, 'postgres/data/postmaster.pid'))).toBe(false);
    await stoppedAfterTest(startLocalStack({ dir, kafka: false, postgres: SMALL }));
  });

  it('gives up when aborted', async () => {
    const dir = await tempDir();
    const controller = new AbortController();
    const starting = startLocalStack({ dir, postgres: SMALL, signal: controller.signal });
    await vi.waitUntil(() => existsSync(join(dir, 'kafka/kafka.log')), PATIENTLY);
    controller.abort(new Error('Interrupted'));

    await expect(starting).rejects.toThrow('Interrupted');
    expect(await readdir(join(dir, 'kafka/.processes'))).toEqual([]);
    expect(await readdir(join(dir, 'postgres/.processes'))).toEqual([]);
  });

  it('names a folder that cannot be written', async () => {
    const dir = join(await tempDir(), 'a-file');
    await writeFile(dir, '');
    await expect(startLocalStack({ dir })).rejects.toThrow(`Cannot write to the folder ${dir}`);
  });
});

describe('prerequisites', () => {
  /** An environment with an empty cache, and no programs but Java, these scripts and the bare necessities. */
  async function machineWith(scripts: Record<string, string>) {
    const dir = await tempDir();
    for (const name of ['cp', 'mkdir', 'ps', 'sleep']) await symlink(findOnPath(name)!, join(dir, name));
    for (const [name, script] of Object.entries(scripts)) {
      await writeFile(join(dir, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    }
    return { PATH: dir, XDG_CACHE_HOME: dir, JAVA_HOME: (await findJava()).home };
  }

  const startKafkaOn = async (env: object) => startParent({ dir: await tempDir(), postgres: false }, env);

  it('gives the line to type when Maven is missing', async () => {
    const { error } = await (await startKafkaOn(await machineWith({}))).nextReport();
    expect(error.type).toBe('UserError');
    expect(error.message).toMatch(/^Maven is needed.*(apt-get|brew) install maven$/);
  });

  it.runIf(process.platform === 'linux')('does not take a Java that is too old', async () => {
    const java = `printf 'java.home = /old\\njava.specification.version = 11\\n' >&2`;
    const env = { ...(await machineWith({ java })), JAVA_HOME: '' };
    const { error } = await (await startKafkaOn(env)).nextReport();
    expect(error.message).toMatch(/^Java 17 or later is needed.*apt-get install/);
  });

  it('says what to do about a failed download, then downloads once for two stacks', async () => {
    const mvn = `mkdir lib; : > lib/half.jar; echo '[ERROR] Connection reset'; exit 1`;
    const env = await machineWith({ mvn });
    const { error } = await (await startKafkaOn(env)).nextReport();
    expect(error.message).toMatch(
      /^Could not download Apache Kafka.*try again.*Connection reset.*maven\.log$/s,
    );

    const jars = dirname(inject('kafkaClasspath'));
    await writeFile(join(env.PATH, 'mvn'), `#!/bin/sh\nmkdir "$PATH/only-once" lib && cp "${jars}"/* lib\n`);
    const parents = [await startKafkaOn(env), await startKafkaOn(env)];
    for (const parent of parents) {
      const { kafka } = await parent.nextReport();
      expect(await readdir(dirname(kafka.classpath))).toEqual(await readdir(jars));
      await parent.kill();
      await allEnded([kafka]);
    }
  });
});
