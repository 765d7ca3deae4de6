import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { isolateFaults } from '#database/isolate-faults.js';
import { CATALOG_SCOPE } from '#database/statements/routing.js';
import {
  findKnownEvents,
  storeBatch,
  type KnownEvent,
  type RoutedBatch,
} from '#database/statements/store-batch.js';
import { ensurePartitions } from '#database/time-partitions.js';
import type { Pointer } from '#domain/pointer.js';
import type { Assignment } from '#kafka/assignment.js';
import type { FetchedRecord, PartitionBatch } from '#kafka/group-member.js';
import { Publisher } from '#kafka/publisher.js';
import { describeError } from '#runtime/log.js';
import { BodyHandover } from '../body-handover.js';
import { metrics, type EventResult } from '../metrics.js';
import { PointerPost } from '../pointer-post.js';
import { RightOfWay } from '../right-of-way.js';
import { tracer } from '../tracing/tracing.js';
import { BatchPlan, type ReadRecord } from './batch-plan.js';
import type { Feed } from './feed.js';
import { RejectionAnnouncer } from './rejection-announcer.js';
import { reportRejections } from './rejection-reports.js';
import { reportExpired } from './stored-offsets.js';
import { Subscriptions, type RoutingView } from './subscriptions.js';

const MOST_RECORDS = 1000;
const MOST_BYTES = 4 * 1024 * 1024;

/** Turns records into stored events and deliveries, and points the senders at them. */
@Injectable()
export class Router {
  constructor(
    private readonly database: Database,
    private readonly pointers: PointerPost,
    private readonly subscriptions: Subscriptions,
    private readonly publisher: Publisher,
    private readonly announcer: RejectionAnnouncer,
    private readonly handover: BodyHandover,
    private readonly rightOfWay: RightOfWay,
  ) {}

  async prepare({ offsets }: Feed, assignment: Assignment): Promise<void> {
    await Promise.all([
      offsets.resume(assignment),
      ensurePartitions(this.database),
      this.publisher.connect(),
    ]);
  }

  /** Routing the same records twice changes nothing. */
  async route(feed: Feed, batches: PartitionBatch[]): Promise<void> {
    const { generation } = feed.offsets;
    for (const chunk of boundedChunks(batches.flatMap(({ records }) => records))) {
      await this.rightOfWay.beforeRouting(chunk.length);
      // A source may change meanwhile. What was read by its old mapping must not pass for its new one's.
      const { source } = feed;
      const read = chunk.map((record) => ({ record, content: feed.read(record) }));
      await isolateFaults(read, (part) => this.store(feed, part, generation, source), asUnstorable);
    }
    for (const batch of batches) reportExpired(batch, batch.skipped);
  }

  private async store(
    feed: Feed,
    records: ReadRecord[],
    generation: object,
    source: Feed['source'],
  ): Promise<void> {
    let known: KnownEvent[] = [];
    while (records.length > 0) {
      const view = await this.subscriptions.view(
        new Set(records.flatMap(({ content }) => content.workspace ?? [])),
      );
      // After a seek, these records will be fetched again in their proper place.
      if (generation !== feed.offsets.generation) return;

      const plan = new BatchPlan(view, known, source?.name);
      let taken = 0;
      while (taken < records.length && !plan.isFull) plan.add(records[taken++]!);
      const offsets = offsetsAfter(feed, records.slice(0, taken));
      const { events, deliveries, rejections } = plan;
      const batch = {
        versions: versionsOf(view, source),
        sourceId: source?.id,
        offsets,
        events,
        deliveries,
        rejections,
      };

      const endSpans = tracer?.startRouting(plan);
      const result = await storeBatch(this.database.hot, batch);
      if (result.kind === 'rewound') return feed.offsets.resumeAfterRestore();
      if (result.kind === 'stale') {
        this.subscriptions.forget(result.scopes);
        if (!source || !result.scopes.includes(source.scope)) continue;
        if (!(await feed.reload?.())) return;
        source = feed.source;
        records = records.map(({ record }) => ({ record, content: feed.read(record) }));
      } else if (result.kind === 'conflict')
        known = known.concat(await findKnownEvents(this.database.general, events));
      else {
        feed.offsets.noteStored(offsets);
        endSpans?.(result.repeats);
        await this.announce(plan, result.arrivedAtMs, new Set(result.repeats), result.heads);
        records = records.slice(taken);
      }
    }
  }

  private async announce(
    plan: BatchPlan,
    dueAt: number,
    repeats: Set<number>,
    heads: Pointer[],
  ): Promise<void> {
    count([
      ...plan.otherResults,
      ...plan.events.map(({ result }, at) => (repeats.has(at + 1) ? 'repeat' : result)),
    ]);
    reportRejections(plan.rejections);
    if (plan.rejections.length > 0) this.announcer.wake();
    const pointers: Pointer[] = [...heads];
    for (const event of plan.events.filter((_, at) => !repeats.has(at + 1))) {
      this.handover.offer(event, event.deliveries);
      for (const { id, endpoint, partition, bytes, isOrdered } of event.deliveries) {
        if (!isOrdered) pointers.push({ delivery: id, endpoint, partition, dueAt, bytes });
      }
    }
    await this.pointers.send(pointers);
  }
}

function offsetsAfter({ offsets }: Feed, records: ReadRecord[]): RoutedBatch['offsets'] {
  // A partition's records are next to each other.
  const isLastOfPartition = ({ record }: ReadRecord, index: number) => {
    const next = records[index + 1]?.record;
    return next?.partition !== record.partition || next.topic !== record.topic;
  };
  return records.filter(isLastOfPartition).map(({ record }) => ({
    topic: record.topic,
    partition: record.partition,
    nextOffset: record.offset + 1,
    timestamp: record.timestamp,
    expected: offsets.expected(record),
  }));
}

function* boundedChunks(records: FetchedRecord[]): Generator<FetchedRecord[]> {
  for (let start = 0, end = 0; start < records.length; start = end) {
    for (let bytes = 0; end < records.length && end - start < MOST_RECORDS && bytes < MOST_BYTES; end++) {
      bytes += records[end]!.value?.length ?? 0;
    }
    yield records.slice(start, end);
  }
}

function versionsOf(
  { catalogVersion, workspaces }: RoutingView,
  source: Feed['source'],
): RoutedBatch['versions'] {
  const ofSource = source ? [{ id: source.scope, version: source.version }] : [];
  return [{ id: CATALOG_SCOPE, version: catalogVersion }, ...ofSource, ...workspaces.values()];
}

function asUnstorable({ record, content }: ReadRecord, error: unknown): ReadRecord {
  const message = `The database refused the event (SQLSTATE ${describeError(error).code})`;
  return {
    record,
    content: { reason: 'UNSTORABLE', message, workspace: content.workspace, type: content.type },
  };
}

function count(results: EventResult[]): void {
  const totals = new Map<EventResult, number>();
  for (const result of results) totals.set(result, (totals.get(result) ?? 0) + 1);
  for (const [result, total] of totals) metrics.events.inc({ result }, total);
}
