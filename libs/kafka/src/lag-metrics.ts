import { collected, type Sample } from '#runtime/metrics/collected.js';
import { probe } from '#runtime/metrics/probe.js';
import type { Cluster } from './cluster.js';
import { readLag, type Lag } from './lag.js';

/** Figures of the whole installation, read from Kafka at each scrape. */
export function exposeLagMetrics(cluster: Cluster): void {
  const read = probe('the consumer lag', () => readLag(cluster));
  const gauge = (name: string, help: string, samples: (lag: Lag) => Sample[]) =>
    collected(`hookrail_${name}`, 'gauge', help, () => read().then((lag) => (lag ? samples(lag) : [])));

  collected('hookrail_kafka_up', 'gauge', 'Whether the lag could be read from Kafka', async () => [
    { value: (await read()) ? 1 : 0 },
  ]);
  gauge('consumer_lag_records', 'Records that a consumer group has yet to commit', ({ router, sender }) => [
    { labels: { group: 'router' }, value: router },
    { labels: { group: 'sender' }, value: sender },
  ]);
  gauge('ladder_waiting_records', 'Records of retries that wait on a rung', ({ ladder }) =>
    ladder.map(({ rung, waiting }) => ({ labels: { rung }, value: waiting })),
  );
}
