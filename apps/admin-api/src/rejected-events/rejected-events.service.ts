import { StringDecoder } from 'node:string_decoder';
import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { EventEntity } from '#database/entities/event.entity.js';
import { RejectedEventEntity } from '#database/entities/rejected-event.entity.js';
import { toEventRecord } from '#domain/event-record.js';
import { isRejection, readEvent, type Event, type Rejection } from '#domain/event.js';
import { dataDigest, recordId } from '#domain/ids.js';
import { unpackHeaders } from '#domain/sources/mapping.js';
import { isIgnored } from '#domain/sources/record-mapper.js';
import { CatalogCache } from '../event-types/catalog-cache.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import { Problem } from '../problems/problem.js';
import { SourcesService } from '../sources/sources.service.js';
import { BodyRetention } from '../storage/body-retention.js';
import { EventsTopic } from '../storage/events-topic.js';
import type { RejectedEventQuery, RejectedEventResponse } from './rejected-events.schemas.js';

const unusable = (why: string) =>
  new Problem('REJECTED_EVENT_UNUSABLE', `The record cannot be replayed: ${why}`);

@Injectable()
export class RejectedEventsService {
  constructor(
    @InjectRepository(RejectedEventEntity) private readonly rejected: Repository<RejectedEventEntity>,
    @InjectRepository(EventEntity) private readonly events: Repository<EventEntity>,
    private readonly catalog: CatalogCache,
    private readonly topic: EventsTopic,
    private readonly retention: BodyRetention,
    private readonly sources: SourcesService,
  ) {}

  async list({
    workspace,
    eventId,
    reason,
    ...paging
  }: RejectedEventQuery): Promise<Page<RejectedEventResponse>> {
    const query = this.rejected.createQueryBuilder('rejected');
    if (workspace) query.andWhere({ workspaceId: workspace });
    if (eventId) query.andWhere({ eventId });
    if (reason) query.andWhere({ reason });
    return mapPage(await newestFirst(query, 'seq', paging), (row) => this.toResponse(row));
  }

  async get(id: string): Promise<RejectedEventResponse> {
    const row = await this.loadWithBody(id);
    return this.toResponse(row, row.body?.toString());
  }

  /** Answers with the id that the event was published under. */
  async replay(id: string): Promise<RejectedEventResponse> {
    const row = await this.loadWithBody(id);
    const event = await this.toEvent(row);
    const record = usable(toEventRecord(event));
    await this.topic.publish([record]);
    const replayed = {
      eventId: record.id,
      workspaceId: event.workspace,
      type: event.type,
      replayedAt: new Date(),
    };
    await this.rejected.update({ id }, replayed);
    return this.toResponse(Object.assign(row, replayed));
  }

  private async loadWithBody(id: string): Promise<RejectedEventEntity> {
    const row = await this.rejected
      .createQueryBuilder('rejected')
      .addSelect(['rejected.body', 'rejected.key', 'rejected.headers'])
      .where({ id })
      .getOne();
    if (!row) throw new Problem('REJECTED_EVENT_NOT_FOUND', 'There is no such rejected event');
    return row;
  }

  private async toEvent(row: RejectedEventEntity): Promise<Event> {
    const { topic, partition, offset, recordTimeMs: timestamp, body: value = null } = row;
    // On the events topic, only a record that was not JSON can have had no value to begin with.
    const isErased = row.source ? !row.headers : !value && row.reason !== 'INVALID_JSON';
    if (this.retention.hasExpired(row) || isErased) {
      throw new Problem('REJECTED_EVENT_BODY_EXPIRED', "The record's body has been erased");
    }
    if (row.isTruncated) throw unusable('It was too large, and is kept cut short');

    const read = usable(row.source ? await this.readBySource(row, row.source) : readEvent(value));
    if (row.replayedAt && row.workspaceId !== read.workspace)
      throw unusable('It was replayed for another workspace');
    // What the record left out comes from the record itself, so that every replay is the same event.
    const ownId = read.id ?? recordId('evt', { topic, partition, offset, timestamp, value }, row.source);
    // A source may have been changed to read another id since the last replay.
    const id = (row.replayedAt && row.eventId) ?? ownId;
    const event = { ...read, id, occurredAt: read.occurredAt ?? timestamp };
    usable((await this.catalog.current()).check(event) ?? event);

    const known = await this.events.findOneBy({ workspaceId: event.workspace, id });
    if (known && (known.type !== event.type || known.digest !== dataDigest(event.data))) {
      throw unusable('Its id belongs to an event with another type or other data');
    }
    return event;
  }

  private async readBySource(row: RejectedEventEntity, source: string): Promise<Event | Rejection> {
    const mapper = await this.sources.findMapper(source, row.topic);
    if (!mapper) throw unusable(`Its source ${source} has been deleted, or reads another topic`);
    const read = mapper.read({
      key: row.key ?? null,
      value: row.body ?? null,
      headers: unpackHeaders(row.headers!),
    });
    if (isIgnored(read)) throw unusable(`Its type is not among the types of the source ${source}`);
    return read;
  }

  private toResponse(row: RejectedEventEntity, body = excerptOf(row)): RejectedEventResponse {
    return {
      id: row.id,
      reason: row.reason,
      message: row.message,
      workspace: row.workspaceId,
      eventId: row.eventId,
      type: row.type,
      source: row.source,
      topic: row.topic,
      partition: row.partition,
      offset: row.offset,
      body: this.retention.hasExpired(row) ? null : body,
      truncated: row.isTruncated,
      createdAt: row.createdAt.toISOString(),
      replayedAt: row.replayedAt?.toISOString() ?? null,
    };
  }
}

function usable<Result extends object>(result: Result | Rejection): Result {
  if (isRejection(result)) throw unusable(result.message);
  return result;
}

/** The decoder holds back a character that the cut has split. */
const excerptOf = ({ excerpt }: RejectedEventEntity) => excerpt && new StringDecoder().write(excerpt);
