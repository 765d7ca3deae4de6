import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { kafkaSettings, type KafkaNode } from './kafka-settings.js';
import { newClusterId, startKafka, type LocalKafka } from './kafka.js';
import { choosePorts } from './ports.js';
import type { StartOptions } from './start-options.js';

/** Starts a new cluster in `dir`. A node's id is its place in the answer, from 1. If one fails, all are ended. */
export async function startKafkaCluster(size: number, options: StartOptions): Promise<LocalKafka[]> {
  // Every node names all the others, so their ports are chosen first. Each finds its own in its folder.
  const nodes: (KafkaNode & { dir: string })[] = [];
  for (let id = 1; id <= size; id++) {
    const dir = resolve(options.dir, `node-${id}`);
    await mkdir(join(dir, 'kafka'), { recursive: true });
    nodes.push({ id, dir, ports: await choosePorts(join(dir, 'kafka'), ['broker', 'controller']) });
  }

  const clusterId = newClusterId();
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(options.signal ? [options.signal] : [])]);
  const results = await Promise.all(
    nodes.map((node) =>
      startKafka({
        ...options,
        dir: node.dir,
        signal,
        clusterId,
        settings: kafkaSettings(node, nodes),
      }).catch((error: unknown) => failure.abort(error)),
    ),
  );
  const started = results.filter((node) => node !== undefined);
  if (started.length === size) return started;
  await Promise.all(started.map((node) => node.kill()));
  throw failure.signal.reason;
}
