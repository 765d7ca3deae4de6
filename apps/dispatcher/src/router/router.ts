import { Injectable, Optional } from '@nestjs/common';
import { Database } from '#database/database.js';
import { isolateFaults } from '#database/isolate-faults.js';
import { CATALOG_SCOPE } from '#database/statements/routing.js';
import {
  findKnownEvents,
  storeBatch,
  type KnownEvent,
  type RoutedBatch,
  type Stored,
  type StoreResult,
} from '#database/statements/store-batch.js';
import { ensurePartitions } from '#database/time-partitions.js';
import type { Assignment } from '#kafka/assignment.js';
import type { PartitionBatch } from '#kafka/fetched-records.js';
import { Publisher } from '#kafka/publisher.js';
import { gather } from '#runtime/gather.js';
import { describeError } from '#runtime/log.js';
import { metrics } from '../metrics.js';
import { PointerPost } from '../pointer-post.js';
import { Shortcut, type Reservation } from '../sender/shortcut.js';
import { tracer } from '../tracing/tracing.js';
import { BatchPlan, type ReadRecord } from './batch-plan.js';
import { inChunks, lastOfEachPartition } from './chunks.js';
import type { Feed } from './feed.js';
import { RejectionAnnouncer } from './rejection-announcer.js';
import { reportRejections } from './rejection-reports.js';
import { reportExpired } from './stored-offsets.js';
import { Subscriptions, type RoutingView } from './subscriptions.js';

const GATHER_MS = 25;
/** A repeat fails the statement that would store it. For this long after one, ids are looked up first. */
const WARY_FOR_MS = 60_000;

/** Turns records into stored events and deliveries, and points the senders at them. */
@Injectable()
export class Router {
  private waryUntil = 0;

  constructor(
    private readonly database: Database,
    private readonly pointers: PointerPost,
    private readonly subscriptions: Subscriptions,
    private readonly publisher: Publisher,
    private readonly announcer: RejectionAnnouncer,
    @Optional() private readonly shortcut?: Shortcut,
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
    const beganAt = performance.now();
    let routed = 0;
    for (const chunk of inChunks(batches)) {
      await this.shortcut?.beforeRouting(chunk.length);
      // A source may change meanwhile. What was read by its old mapping must not pass for its new one's.
      const { source } = feed;
      const read = chunk.map((record) => ({ record, content: feed.read(record) }));
      await isolateFaults(read, (part) => this.routeChunk(feed, part, generation, source), asUnstorable);
      routed += chunk.length;
    }
    for (const batch of batches) reportExpired(batch, batch.skipped);
    if (!batches.some(({ hasMore }) => hasMore)) await gather(routed, beganAt, GATHER_MS);
  }

  private async routeChunk(
    feed: Feed,
    records: ReadRecord[],
    generation: object,
    source: Feed['source'],
  ): Promise<void> {
    const known: KnownEvent[] = [];
    while (records.length > 0) {
      await this.shortcut?.room();
      const view = await this.subscriptions.view(records);
      const plan = new BatchPlan(view, known, source?.name);
      let taken = 0;
      while (taken < records.length && !plan.isFull) plan.add(records[taken++]!);
      if (performance.now() < this.waryUntil && (await this.addKnown(plan, known))) continue;
      // After a seek, these records will be fetched again in their proper place.
      if (generation !== feed.offsets.generation) return;

      const offsets = offsetsAfter(feed, records.slice(0, taken));
      const result = await this.store(plan, {
        versions: versionsOf(view, source),
        sourceId: source?.id,
        offsets,
      });
      if (result.kind === 'rewound') return feed.offsets.resumeAfterRestore();
      if (result.kind === 'stale') {
        this.subscriptions.forget(result.scopes);
        if (!source || !result.scopes.includes(source.scope)) continue;
        if (!(await feed.reload?.())) return;
        source = feed.source;
        records = records.map(({ record }) => ({ record, content: feed.read(record) }));
      } else if (result.kind === 'taken') await this.addKnown(plan, known);
      else {
        feed.offsets.noteStored(offsets);
        await this.announce(plan, result);
        records = records.slice(taken);
      }
    }
  }

  /** Answers whether any of the plan's events are stored already. */
  private async addKnown({ events }: BatchPlan, known: KnownEvent[]): Promise<boolean> {
    const found = await findKnownEvents(this.database.hot, events);
    if (found.length === 0) return false;
    known.push(...found);
    this.waryUntil = performance.now() + WARY_FOR_MS;
    return true;
  }

  private async store(
    plan: BatchPlan,
    basis: Pick<RoutedBatch, 'versions' | 'sourceId' | 'offsets'>,
  ): Promise<StoreResult> {
    const { events, deliveries, rejections } = plan;
    const endSpans = tracer?.startRouting(plan);
    let reservation = undefined as Reservation | undefined;
    const reserve = () => (reservation = this.shortcut?.reserve(deliveries))?.terms;
    const batch = { ...basis, events, deliveries, rejections };
    const result = await storeBatch(this.database.hot, batch, reserve).catch((error: unknown) => {
      reservation?.giveBack();
      throw error;
    });
    if (result.kind === 'stored') {
      reservation?.start(result);
      endSpans?.();
    } else reservation?.release();
    return result;
  }

  private async announce(plan: BatchPlan, { arrivedAtMs: dueAt, heads }: Stored): Promise<void> {
    for (const [result, total] of plan.results) metrics.events.inc({ result }, total);
    reportRejections(plan.rejections);
    if (plan.rejections.length > 0) this.announcer.wake();
    const pointers = plan.deliveries
      .filter(({ isOrdered, wantsLease }) => !isOrdered && !wantsLease)
      .map(({ id, endpoint, partition, bytes }) => ({ delivery: id, endpoint, partition, dueAt, bytes }));
    await this.pointers.send([...heads, ...pointers]);
  }
}

function offsetsAfter({ offsets }: Feed, records: ReadRecord[]): RoutedBatch['offsets'] {
  return lastOfEachPartition(records).map((record) => ({
    topic: record.topic,
    partition: record.partition,
    nextOffset: record.offset + 1,
    timestamp: record.timestamp,
    expected: offsets.expected(record),
  }));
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
