import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { startLocalStack } from '#local-stack/local-stack.js';
import { UserError } from '#runtime/user-error.js';
import { ensureOutsidePrograms } from './outside-programs.js';

declare module 'vitest' {
  export interface ProvidedContext {
    brokers: string;
    postgresUrl: string;
    kafkaClasspath: string;
  }
}

/** Vitest would bury the message under "No test files found". */
function stopWithAdvice(error: unknown): never {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exit(1);
}

/** One Kafka and one PostgreSQL serve the whole run. Each test takes its own topic prefix and database. */
export default async function setUp(project: TestProject) {
  // Workers and the programs that they start inherit this environment. None may reach the user's services.
  for (const name of ['KAFKA_BROKERS', 'DATABASE_URL', 'SMTP_URL']) delete process.env[name];
  await ensureOutsidePrograms().catch(stopWithAdvice);

  const dir = await mkdtemp(join(tmpdir(), 'hookrail-test-'));
  const removeDir = () => rm(dir, { recursive: true, force: true });
  const stack = await startLocalStack({
    dir,
    postgres: { sharedBuffers: '256MB' },
    onProgress: console.log,
    onCrash: (error) => console.error(error.message),
  }).catch(stopWithAdvice);

  project.provide('brokers', stack.kafka.brokers);
  project.provide('postgresUrl', stack.postgres.url);
  project.provide('kafkaClasspath', stack.kafka.classpath);

  return async () => {
    // The data is thrown away, so closing hundreds of partitions in order would be wasted time.
    await stack.kafka.kill();
    await stack.stop();
    await removeDir();
  };
}
