import type { Cluster } from '#kafka/cluster.js';
import type { GroupMember } from '#kafka/group-member.js';
import { readSourceLag } from '#kafka/lag.js';
import { collected } from '#runtime/metrics/collected.js';
import { probe } from '#runtime/metrics/probe.js';
import type { SourceFeed } from './source-feed.js';

/** A source in trouble leaves `/readyz` alone, so these are how an operator learns of it. */
export function exposeSourceMetrics(
  cluster: Cluster,
  readers: () => { feed: SourceFeed; member: GroupMember }[],
): void {
  collected('hookrail_source_up', 'gauge', "Whether this process can read a source's topic", () =>
    readers().map(({ feed, member }) => ({
      labels: { source: feed.source.name },
      value: isUp(member) ? 1 : 0,
    })),
  );
  const readLags = probe("the sources' lag", async () => {
    const samples = readers()
      .filter(({ member }) => isUp(member))
      .map(async ({ feed: { source } }) => ({
        labels: { source: source.name },
        value: await readSourceLag(cluster, source),
      }));
    return (await Promise.allSettled(samples)).flatMap((sample) =>
      sample.status === 'fulfilled' ? [sample.value] : [],
    );
  });
  collected(
    'hookrail_source_lag_records',
    'gauge',
    'Records that a source has yet to commit',
    async () => (await readLags()) ?? [],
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
