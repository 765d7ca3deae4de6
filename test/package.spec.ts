import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCli } from './support/cli.js';
import { createEventsTopic } from './support/events-topic.js';
import { examplesOf, ROOT } from './support/examples.js';
import { freshSettings } from './support/stack.js';

const require = createRequire(import.meta.url);
const { dependencies, devDependencies, version } = require('../package.json');

const app = await mkdtemp(join(tmpdir(), 'hookrail-app-'));
const installed = join(app, 'node_modules/hookrail');
const inApp = execa({ cwd: app, stdin: 'ignore' });

beforeAll(async () => {
  // Its scripts would build anew, under the feet of the other tests.
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', app], { cwd: ROOT });
  const needed = { ...dependencies, ...devDependencies };
  const own = ['@nestjs/common', '@nestjs/core', '@nestjs/typeorm', 'typeorm', '@types/node'];
  const manifest = {
    private: true,
    type: 'module',
    dependencies: {
      ...Object.fromEntries(own.map((name) => [name, needed[name]])),
      'older-typeorm': 'npm:typeorm@0.3.31',
      hookrail: `file:hookrail-${version}.tgz`,
    },
  };
  await writeFile(join(app, 'package.json'), JSON.stringify(manifest));
  await inApp`npm install --prefer-offline --ignore-scripts --no-audit --no-fund`;
}, 240_000);

afterAll(() => rm(app, { recursive: true, force: true }));

async function compile(sources: Record<string, string>) {
  for (const [name, text] of Object.entries(sources)) await writeFile(join(app, name), text);
  const flags =
    '--strict --module nodenext --target es2023 --types node --experimentalDecorators --emitDecoratorMetadata';
  const tsc = require.resolve('typescript/bin/tsc');
  const { stdout } = await inApp({ reject: false })`node ${tsc} ${flags.split(' ')} ${Object.keys(sources)}`;
  // Other packages' declarations are not ours to check.
  expect(stdout.match(/^(\w+\.c?ts|node_modules\/hookrail\/dist|error).*/gm)).toBeNull();
}

it('holds only what runs', async () => {
  const files = (await readdir(installed, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(installed.length + 1))
    .filter(
      (path) => !/^(node_modules|dist\/portal)\/|^dist\/(apps|libs)\/.*(?<!\.spec)\.(js|d\.ts)$/.test(path),
    );

  expect(files.sort()).toEqual(['LICENSE', 'README.md', 'libs/local-stack/pom.xml', 'package.json']);
  expect((await inApp`node_modules/.bin/hookrail --version`).stdout).toBe(version);
});

it('runs the demo and serves the portal', async () => {
  const cli = join(app, 'node_modules/.bin/hookrail');
  const dev = startCli(['dev', '--dir', join(app, 'data')], { PORT: '0' }, { cli, cwd: app });

  await dev.waitFor(/payment\.pending .* verified/);

  const [, portal] = await dev.waitFor(/(http:\S+\/portal\/)operator/);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(portal!)).text())!;
  expect((await fetch(new URL(script!, portal))).headers.get('content-type')).toContain('javascript');
  expect((await fetch(new URL('../api/v1/docs', portal))).status).toBe(200);
});

it("gives a Nest app the manual's examples, with types and without the server", async () => {
  const topic = await createEventsTopic();
  const [producerExample, outboxExample] = examplesOf('docs/publishing.md', 'ts');
  const options = `brokers: '${topic.brokers}', topicPrefix: '${topic.topicPrefix}'`;
  await compile({
    'main.ts': `${producerExample!.replace("brokers: 'kafka:9092'", options)}
      import { createRequire } from 'node:module';
      import { NestFactory } from '@nestjs/core';
      const app = await NestFactory.createApplicationContext(AppModule, { logger: false });
      await app.get(Payments).confirm('acme', 'pay_81', 1050);
      await app.close();
      console.log(Object.keys(createRequire(import.meta.url).cache).join());
      // @ts-expect-error A type outside the catalog.
      export const wrong = (to: HookrailProducer<Events>) => to.publish({ workspace: 'a', type: 'b', data: 1 });`,
    'outbox.ts': `${outboxExample}
      import { Injectable, Module } from '@nestjs/common';
      import { TypeOrmModule } from '@nestjs/typeorm';
      import { DataSource } from 'typeorm';
      interface Events { 'payment.paid': { paymentId: string; amountCents: number } }
      declare class Payment { status: string }
      declare const url: string;`,
    'secured.ts': `import { HookrailModule } from 'hookrail/producer';
      declare const ca: string, username: string, password: string;
      ${examplesOf('docs/security.md', 'ts')[0]}`,
    'traced.ts': `import type { HookrailProducer } from 'hookrail/producer';
      declare const producer: HookrailProducer, workspace: string, type: string, data: object;
      ${examplesOf('docs/monitoring.md', 'ts')[0]}`,
  });
  const { stdout: loaded } = await inApp`node main.js`;

  expect((await topic.read()).map(({ value }) => JSON.parse(value).data)).toEqual([
    { paymentId: 'pay_81', amountCents: 1050 },
  ]);
  expect(loaded).toMatch(/node_modules\/kafkajs\//);
  expect(loaded).not.toMatch(/node_modules\/(pg|typeorm|fastify|pino|undici|lz4-napi|kafkajs-snappy)\//);
});

it('gives the outbox to a CommonJS service that has another version of TypeORM', async () => {
  const topic = await createEventsTopic();
  const { DATABASE_URL } = await freshSettings();
  await compile({
    'older.cts': `import { NestFactory } from '@nestjs/core';
      import { CreateHookrailOutbox, HookrailOutbox, HookrailOutboxModule } from 'hookrail/producer';
      import { DataSource } from 'older-typeorm';
      const dataSource = new DataSource({ type: 'postgres', url: '${DATABASE_URL}', migrations: [CreateHookrailOutbox], migrationsRun: true });
      void dataSource.initialize().then(async () => {
        const options = { dataSource, brokers: '${topic.brokers}', topicPrefix: '${topic.topicPrefix}' };
        const app = await NestFactory.createApplicationContext(HookrailOutboxModule.forRoot(options));
        await dataSource.transaction((manager) => app.get(HookrailOutbox).publish(manager, { workspace: 'acme', type: 'a.b', data: 7 }));
        await app.close();
        await dataSource.destroy();
      });`,
  });
  await inApp`node older.cjs`;

  expect((await topic.read()).map(({ value }) => JSON.parse(value).data)).toEqual([7]);
});
