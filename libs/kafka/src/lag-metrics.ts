import { collected, type Sample } from '#runtime/metrics/collected.js';
import { probe } from '#runtime/metrics/probe.js';
import type { Cluster } from './cluster.js';
import { readProgress } from './lag.js';
import { StallWatch } from './stall-watch.js';

/** Figures of the whole installation, read from Kafka at each scrape. */
export function exposeLagMetrics(cluster: Cluster): void {
  // Not the ladder, whose records are meant to wait.
  const watches = { router: new StallWatch(), sender: new StallWatch() };
  const read = probe('the consumer lag', async () => {
    const progress = await readProgress(cluster);
    const lag: Sample[] = [];
    const stalled: Sample[] = [];
    for (const group of ['router', 'sender'] as const) {
      lag.push({ labels: { group }, value: progress[group].lag });
      stalled.push({ labels: { group }, value: watches[group].secondsStalled(progress[group]) });
    }
    const ladder = progress.ladder.map(({ rung, waiting }) => ({ labels: { rung }, value: waiting }));
    return { lag, stalled, ladder };
  });
  const gauge = (name: string, help: string, figure: 'lag' | 'stalled' | 'ladder') =>
    collected(`hookrail_${name}`, 'gauge', help, async () => (await read())?.[figure] ?? []);

  collected('hookrail_kafka_up', 'gauge', 'Whether the lag could be read from Kafka', async () => [
    { value: (await read()) ? 1 : 0 },
  ]);
  gauge('consumer_lag_records', 'Records that a consumer group has yet to commit', 'lag');
  gauge(
    'consumer_stalled_seconds',
    'How long a partition has had records waiting and none committed',
    'stalled',
  );
  gauge('ladder_waiting_records', 'Records of retries that wait on a rung', 'ladder');
}
