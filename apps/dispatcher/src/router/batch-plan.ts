import type { Subscriber, WorkspaceRouting } from '#database/statements/routing.js';
import type { KnownEvent, NewDelivery, NewEvent, NewRejection } from '#database/statements/store-batch.js';
import {
  MAX_EVENT_BYTES,
  checkTime,
  isRejection,
  rejectEvent,
  type Event,
  type Rejection,
} from '#domain/event.js';
import { dataDigest, deliveryId, recordId } from '#domain/ids.js';
import { Candidate, isSelective } from '#domain/selection.js';
import { packHeaders } from '#domain/sources/mapping.js';
import { isIgnored, type Ignored } from '#domain/sources/record-mapper.js';
import { matchesType } from '#domain/type-patterns.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import type { EventResult } from '../metrics.js';
import type { RoutingView } from './subscriptions.js';

const MOST_DELIVERIES = 1000;
const MOST_KEY_BYTES = 1024;

export interface ReadRecord {
  record: FetchedRecord;
  content: Event | Rejection | Ignored;
}

const eventKey = ({ workspace, id }: { workspace: string; id: string }): string => `${workspace} ${id}`;

/** Decides what a run of records becomes. It does no I/O, so it can be made again on newer subscriptions. */
export class BatchPlan {
  readonly events: (NewEvent & { record: FetchedRecord; result: EventResult })[] = [];
  readonly deliveries: NewDelivery[] = [];
  readonly rejections: (NewRejection & { record: FetchedRecord })[] = [];
  /** How many records came to each end. */
  readonly results = new Map<EventResult, number>();
  private readonly known: Map<string, KnownEvent>;

  /** `stored` are events already in the database under ids that these records use. */
  constructor(
    private readonly view: RoutingView,
    stored: KnownEvent[],
    private readonly source?: string,
  ) {
    this.known = new Map(stored.map((event) => [eventKey(event), event]));
  }

  /** A wide fan-out ends the batch early, so that no statement grows without bound. */
  get isFull(): boolean {
    return this.deliveries.length >= MOST_DELIVERIES;
  }

  add({ record, content }: ReadRecord): void {
    if (isIgnored(content)) return this.count('ignored');
    const workspace = this.view.workspaces.get(content.workspace ?? '');
    if (workspace?.isDeleted) return this.count('deleted_workspace');
    if (isRejection(content)) return this.reject(record, content);
    const objection = this.view.catalog.check(content) ?? checkTime(record, content);
    if (objection) return this.reject(record, objection);
    this.accept(record, content, workspace!);
  }

  private accept(record: FetchedRecord, event: Event, routing: WorkspaceRouting): void {
    const { workspace, id = recordId('evt', record, this.source), type, orderingKey, data } = event;
    const key = eventKey({ workspace, id });
    const digest = dataDigest(data);
    const earlier = this.known.get(key);
    if (earlier?.type === type && earlier.digest === digest) return this.count('repeat');
    if (earlier) {
      const message = `id ${id} is taken by an event with ${earlier.type === type ? 'other data' : 'another type'}`;
      return this.reject(record, rejectEvent(event, { reason: 'ID_CONFLICT', field: 'id', message }));
    }

    const occurredAtMs = event.occurredAt ?? record.timestamp;
    const planned: BatchPlan['events'][number] = {
      number: this.events.length + 1,
      workspace,
      id,
      type,
      orderingKey,
      occurredAtMs,
      digest,
      skipped: undefined,
      data,
      record,
      result: routing.exists ? 'unmatched' : 'no_workspace',
    };
    let skipped: Record<string, string> | undefined;
    let candidate: Candidate | undefined;
    for (const endpoint of routing.endpoints) {
      if (!subscribes(endpoint, type)) continue;
      // A catch-up judges what came during a disabling, by the options as they are then.
      const reason =
        endpoint.status === 'DISABLED_FAILING'
          ? 'ENDPOINT_DISABLED'
          : isSelective(endpoint.options) &&
            (candidate ??= new Candidate(data, occurredAtMs)).whyExcluded(endpoint.options);
      if (reason) {
        (skipped ??= {})[endpoint.id] = reason;
        continue;
      }
      planned.result = 'routed';
      this.deliveries.push({
        id: deliveryId(record.timestamp, id, endpoint.id),
        event: planned,
        bytes: data.length,
        endpoint: endpoint.id,
        partition: endpoint.partition,
        epoch: endpoint.epoch,
        isOrdered: orderingKey !== undefined && endpoint.options.ordered === true,
        wantsLease: false,
      });
    }
    planned.skipped = skipped && JSON.stringify(skipped);
    this.events.push(planned);
    this.known.set(key, planned);
    this.count(planned.result);
  }

  private count(result: EventResult): void {
    this.results.set(result, (this.results.get(result) ?? 0) + 1);
  }

  private reject(record: FetchedRecord, rejection: Rejection): void {
    const { value, key } = record;
    this.count('rejected');
    this.rejections.push({
      ...record,
      ...rejection,
      record,
      // A source can read the record again, and erasing that event has to find this copy.
      eventId: rejection.eventId ?? (this.source && recordId('evt', record, this.source)),
      id: recordId('rej', record, this.source),
      source: this.source,
      headers: this.source && packHeaders(record),
      key: key?.subarray(0, MOST_KEY_BYTES) ?? null,
      body: value?.subarray(0, MAX_EVENT_BYTES) ?? null,
      isTruncated: (value?.length ?? 0) > MAX_EVENT_BYTES,
    });
  }
}

const subscribes = (endpoint: Subscriber, type: string) =>
  endpoint.eventTypes.some((pattern) => matchesType(pattern, type));
