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
import { readEvent } from '#domain/event.js';
import type { Pointer } from '#domain/pointer.js';
import type { FetchedRecord } from '#kafka/group-member.js';
import { describeError } from '#runtime/log.js';
import { BodyHandover } from '../body-handover.js';
import { metrics, type EventResult } from '../metrics.js';
import { PointerPost } from '../pointer-post.js';
import { RightOfWay } from '../right-of-way.js';
import { tracer } from '../tracing/tracing.js';
import { BatchPlan, type ReadRecord } from './batch-plan.js';
import { RejectionAnnouncer } from './rejection-announcer.js';
import { reportRejections } from './rejection-reports.js';
import { StoredOffsets } from './stored-offsets.js';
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
    private readonly offsets: StoredOffsets,
    private readonly announcer: RejectionAnnouncer,
    private readonly handover: BodyHandover,
    private readonly rightOfWay: RightOfWay,
  ) {}

  /** Routing the same records twice changes nothing. */
  async route(records: FetchedRecord[]): Promise<void> {
    const { generation } = this.offsets;
    for (const chunk of boundedChunks(records)) {
      await this.rightOfWay.beforeRouting(chunk.length);
      const read = chunk.map((record) => ({ record, content: readEvent(record.value) }));
      await isolateFaults(read, (part) => this.store(part, generation), asUnstorable);
    }
  }

  private async store(records: ReadRecord[], generation: object): Promise<void> {
    let known: KnownEvent[] = [];
    while (records.length > 0) {
      const view = await this.subscriptions.view(
        new Set(records.flatMap(({ content }) => content.workspace ?? [])),
      );
      // After a seek, these records will be fetched again in their proper place.
      if (generation !== this.offsets.generation) return;

      const plan = new BatchPlan(view, known);
      let taken = 0;
      while (taken < records.length && !plan.isFull) plan.add(records[taken++]!);
      const offsets = this.offsetsAfter(records.slice(0, taken));
      const { events, deliveries, rejections } = plan;
      const batch = { versions: versionsOf(view), offsets, events, deliveries, rejections };

      const endSpans = tracer?.startRouting(plan);
      const result = await storeBatch(this.database.hot, batch);
      if (result.kind === 'rewound') return this.offsets.resumeAfterRestore();
      if (result.kind === 'stale') this.subscriptions.forget(result.scopes);
      else if (result.kind === 'conflict')
        known = known.concat(await findKnownEvents(this.database.general, events));
      else {
        this.offsets.noteStored(offsets);
        endSpans?.(result.repeats);
        await this.announce(plan, result.arrivedAtMs, new Set(result.repeats), result.heads);
        records = records.slice(taken);
      }
    }
  }

  private offsetsAfter(records: ReadRecord[]): RoutedBatch['offsets'] {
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
      expected: this.offsets.expected(record),
    }));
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

function* boundedChunks(records: FetchedRecord[]): Generator<FetchedRecord[]> {
  for (let start = 0, end = 0; start < records.length; start = end) {
    for (let bytes = 0; end < records.length && end - start < MOST_RECORDS && bytes < MOST_BYTES; end++) {
      bytes += records[end]!.value?.length ?? 0;
    }
    yield records.slice(start, end);
  }
}

function versionsOf({ catalogVersion, workspaces }: RoutingView): RoutedBatch['versions'] {
  return [{ id: CATALOG_SCOPE, version: catalogVersion }, ...workspaces.values()];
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
