import type { Database } from '#database/database.js';
import { loadOffsets, type StoredOffset } from '#database/statements/routing.js';
import type { StoredSource } from '#database/statements/sources.js';
import { partitionKey, type Assignment, type TopicPartition } from '#kafka/assignment.js';
import type { Cluster } from '#kafka/cluster.js';
import { resumePoints } from '#kafka/offsets.js';
import { sourceRole } from '#kafka/topics.js';
import { log } from '#runtime/log.js';
import { Routine } from '#runtime/routine.js';
import { metrics } from '../metrics.js';

const RESTORE_CHECK_MS = 5000;

export function reportExpired({ topic, partition }: TopicPartition, records: number): void {
  if (records === 0) return;
  metrics.expiredUnread.inc(records);
  log.error({ topic, partition, records }, `${records} records expired from Kafka unread, and are lost`);
}

/**
 * The router reads from the offsets in the database, not from its group's. A database restored from a
 * backup thus routes again whatever it has forgotten.
 */
export class StoredOffsets {
  private assignment: Assignment | undefined;
  private lastSeen = new Map<string, number>();
  /** Each batch checks for a restore too, but an idle partition has no batches. */
  private readonly watching = new Routine('check the stored offsets', RESTORE_CHECK_MS, () => this.watch());

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly source?: Pick<StoredSource, 'id' | 'name' | 'topic'>,
  ) {}

  /** The offset that this router last saw stored. A lower one in the database means a restore. */
  expected(at: TopicPartition): number {
    return this.lastSeen.get(partitionKey(at)) ?? 0;
  }

  /** Changes with each `resume`. A batch fetched before that must not be stored after it. */
  get generation(): object {
    return this.lastSeen;
  }

  noteStored(offsets: StoredOffset[]): void {
    for (const offset of offsets) this.lastSeen.set(partitionKey(offset), offset.nextOffset);
  }

  async resume(assignment = this.assignment!): Promise<void> {
    this.assignment = assignment;
    const stored = await this.load();
    const positions = assignment.partitions.map(
      (at) => stored.get(partitionKey(at)) ?? { ...at, nextOffset: 0, timestamp: 0 },
    );
    const { cluster, source } = this;
    const [group, topic] = source
      ? [sourceRole(source.name), source.topic]
      : ['router', cluster.topics.events];
    const points = await resumePoints(cluster, group, topic, positions);
    if (assignment.signal.aborted) return;
    this.lastSeen = new Map();
    this.noteStored(positions);
    for (const point of points) {
      assignment.seek(point, point.offset);
      reportExpired(point, point.expiredUnread);
    }
  }

  async resumeAfterRestore(): Promise<void> {
    log.warn('The database is behind what was routed, as after a restore; reading again from its offsets');
    await this.resume();
  }

  start(): void {
    this.watching.start();
  }

  stop(): Promise<void> {
    return this.watching.stop();
  }

  private async watch(): Promise<void> {
    if (this.assignment?.signal.aborted ?? true) return;
    const seen = [...this.lastSeen];
    const stored = await this.load();
    // A source has offsets for as long as it exists.
    if (this.source && stored.size === 0) return;
    if (seen.some(([key, offset]) => (stored.get(key)?.nextOffset ?? 0) < offset))
      await this.resumeAfterRestore();
  }

  private async load(): Promise<Map<string, StoredOffset>> {
    return new Map(
      (await loadOffsets(this.database.general, this.source?.id)).map((offset) => [
        partitionKey(offset),
        offset,
      ]),
    );
  }
}
