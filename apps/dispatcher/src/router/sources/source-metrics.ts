import type { Cluster } from '#kafka/cluster.js';
import type { GroupMember } from '#kafka/group-member.js';
import { readSourceProgress } from '#kafka/lag.js';
import type { StallWatch } from '#kafka/stall-watch.js';
import { collected } from '#runtime/metrics/collected.js';
import { probe } from '#runtime/metrics/probe.js';
import type { SourceFeed } from './source-feed.js';

/** A source in trouble leaves `/readyz` alone, so these are how an operator learns of it. */
export function exposeSourceMetrics(
  cluster: Cluster,
  readers: () => { feed: SourceFeed; member: GroupMember; watch: StallWatch }[],
): void {
  collected('hookrail_source_up', 'gauge', "Whether this process can read a source's topic", () =>
    readers().map(({ feed, member }) => ({
      labels: { source: feed.source.name },
      value: isUp(member) ? 1 : 0,
    })),
  );
  const read = probe("the sources' lag", async () => {
    const readings = readers()
      .filter(({ member }) => isUp(member))
      .map(async ({ feed: { source }, watch }) => {
        const progress = await readSourceProgress(cluster, source);
        return { source: source.name, lag: progress.lag, stalled: watch.secondsStalled(progress) };
      });
    return (await Promise.allSettled(readings)).flatMap((reading) =>
      reading.status === 'fulfilled' ? [reading.value] : [],
    );
  });
  const gauge = (name: string, help: string, figure: 'lag' | 'stalled') =>
    collected(`hookrail_${name}`, 'gauge', help, async () =>
      ((await read()) ?? []).map((reading) => ({
        labels: { source: reading.source },
        value: reading[figure],
      })),
    );
  gauge('source_lag_records', 'Records that a source has yet to commit', 'lag');
  gauge(
    'source_stalled_seconds',
    'How long a partition has had records waiting and none committed',
    'stalled',
  );
}

function isUp(member: GroupMember): boolean {
  try {
    member.assertReady();
    return true;
  } catch {
    return false;
  }
}
