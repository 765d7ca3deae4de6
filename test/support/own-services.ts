import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLocalStack } from '#local-stack/local-stack.js';

/** A Kafka and a PostgreSQL that a test may stop. Spread `addresses` into the options of `startStack`. */
export async function startOwnServices(
  postgresOptions: { sharedBuffers?: string } = { sharedBuffers: '64MB' },
) {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-test-'));
  const services = await startLocalStack({ dir, postgres: postgresOptions });
  const { kafka, postgres } = services;
  return {
    kafka,
    postgres,
    addresses: { brokers: kafka.brokers, postgresUrl: postgres.url },
    async [Symbol.asyncDispose]() {
      await kafka.kill();
      await services.stop();
      await rm(dir, { recursive: true, force: true });
    },
  };
}
