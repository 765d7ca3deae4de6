import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#database/database.js';
import { loadSources, type StoredSource } from '#database/statements/sources.js';
import { Cluster } from '#kafka/cluster.js';
import { GroupMember } from '#kafka/group-member.js';
import { StallWatch } from '#kafka/stall-watch.js';
import { sourceRole } from '#kafka/topics.js';
import { Routine } from '#runtime/routine.js';
import { routerFetches } from '../../groups.js';
import { Router } from '../router.js';
import { SourceFeed } from './source-feed.js';
import { exposeSourceMetrics } from './source-metrics.js';

const POLL_INTERVAL_MS = 1000;

interface Reader {
  feed: SourceFeed;
  member: GroupMember;
  watch: StallWatch;
  stopped?: Promise<unknown>;
}

/** Keeps a consumer for each source. Each has its own group and connections, so none can hold up another. */
@Injectable()
export class SourceReaders implements OnApplicationBootstrap, OnModuleDestroy {
  /** By name. A source that starts anew keeps its group, and two kafkajs consumers of one group share state. */
  private readonly readers = new Map<string, Reader>();
  private readonly poll = new Routine('read the sources', POLL_INTERVAL_MS, () => this.reconcile());

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly router: Router,
  ) {}

  onApplicationBootstrap(): void {
    exposeSourceMetrics(this.cluster, () => [...this.readers.values()].filter(({ stopped }) => !stopped));
    this.poll.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.poll.stop();
    await Promise.all([...this.readers.values()].map((reader) => this.stop(reader)));
  }

  private async reconcile(): Promise<void> {
    const sources = await loadSources(this.database.general);
    const ids = new Set(sources.map(({ id }) => id));
    for (const reader of this.readers.values()) {
      if (!ids.has(reader.feed.source.id) || reader.feed.isGone) void this.stop(reader);
    }
    for (const source of sources) {
      if (!this.readers.has(source.name)) this.readers.set(source.name, this.start(source));
    }
  }

  private start(source: StoredSource): Reader {
    const feed = new SourceFeed(this.database, this.cluster, source);
    const member = new GroupMember(
      this.cluster,
      { name: sourceRole(source.name), topics: [source.topic], ...routerFetches },
      {
        assigned: (assignment) => this.router.prepare(feed, assignment),
        fetched: async (batches) => feed.isGone || this.router.route(feed, batches),
      },
    );
    feed.offsets.start();
    member.start();
    return { feed, member, watch: new StallWatch() };
  }

  private stop(reader: Reader): Promise<unknown> {
    const { feed, member } = reader;
    return (reader.stopped ??= Promise.all([member.stop(), feed.offsets.stop()]).then(() => {
      this.readers.delete(feed.source.name);
      this.poll.wake();
    }));
  }
}
