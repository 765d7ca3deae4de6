import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKafkaCluster } from '#local-stack/kafka-cluster.js';
import type { LocalKafka } from '#local-stack/kafka.js';
import { startPostgres, type LocalPostgres } from '#local-stack/postgres.js';

/** A run on services that it shares has only their addresses, and cannot have faults that need more. */
export interface Services {
  brokers: string;
  postgresUrl: string;
  own?: { nodes: LocalKafka[]; postgres: LocalPostgres; dir: string };
}

/** Kafka with this many brokers, and PostgreSQL with fsync on. */
export async function startServices(brokerCount: number): Promise<Services & AsyncDisposable> {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-chaos-'));
  const options = { dir, onProgress: console.log, onCrash: (error: Error) => console.error(error.message) };
  const starting = [
    startKafkaCluster(brokerCount, options),
    startPostgres({ ...options, sharedBuffers: '256MB' }),
  ] as const;

  async function dispose() {
    const results = await Promise.allSettled(starting);
    const started = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value].flat() : []));
    await Promise.all(started.map((service) => service.kill()));
    await rm(dir, { recursive: true, force: true });
  }

  const [nodes, postgres] = await Promise.all(starting).catch(async (error: unknown) => {
    await dispose();
    throw error;
  });
  return {
    brokers: nodes.map(({ brokers }) => brokers).join(),
    postgresUrl: postgres.url,
    own: { nodes, postgres, dir },
    [Symbol.asyncDispose]: dispose,
  };
}
