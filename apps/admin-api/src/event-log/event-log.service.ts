import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { Database } from '#database/database.js';
import { EndpointEntity } from '#database/entities/endpoint.entity.js';
import { EventEntity } from '#database/entities/event.entity.js';
import { loadBodies } from '#database/statements/bodies.js';
import { openStatuses } from '#domain/states.js';
import { DeliveriesService } from '../deliveries/deliveries.service.js';
import { jsonText } from '../http/json-text.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import { Problem } from '../problems/problem.js';
import { BodyRetention } from '../storage/body-retention.js';
import {
  skipMessages,
  type EventDetail,
  type EventQuery,
  type EventResponse,
  type SkipReason,
} from './event-log.schemas.js';

export const eventNotFound = (): Problem =>
  new Problem('EVENT_NOT_FOUND', 'This workspace has no such event');

@Injectable()
export class EventLogService {
  constructor(
    @InjectRepository(EventEntity) private readonly events: Repository<EventEntity>,
    @InjectRepository(EndpointEntity) private readonly endpoints: Repository<EndpointEntity>,
    private readonly deliveries: DeliveriesService,
    private readonly database: Database,
    private readonly retention: BodyRetention,
  ) {}

  async list(workspaceId: string, query: EventQuery): Promise<Page<EventResponse>> {
    const events = this.events.createQueryBuilder('event').where({ workspaceId });
    return mapPage(await newestFirst(events, 'seq', query), toResponse);
  }

  /** As JSON text, so that `data` keeps its bytes. */
  async get(workspaceId: string, id: string): Promise<string> {
    const event = await this.events.findOneBy({ workspaceId, id });
    if (!event) throw eventNotFound();

    const endpoints = await this.endpoints.find({
      select: { id: true, createdAt: true, deletedAt: true },
      where: { workspaceId },
      order: { id: 'DESC' },
      withDeleted: true,
    });
    const { data: deliveries } = await this.deliveries.list(workspaceId, {
      eventId: id,
      limit: endpoints.length + 1,
    });
    const reached = new Set(deliveries.map(({ endpointId }) => endpointId));
    const skipped = endpoints
      .filter((endpoint) => !endpoint.deletedAt && !reached.has(endpoint.id))
      .map((endpoint) => {
        const reason = whySkipped(event, endpoint);
        return { endpointId: endpoint.id, reason, message: skipMessages[reason] };
      });

    const isUnfinished = deliveries.some(({ status }) => openStatuses.some((open) => open === status));
    const data = isUnfinished || !this.retention.hasExpired(event) ? await this.loadData(event) : undefined;
    const detail: Omit<EventDetail, 'data'> = {
      ...toResponse(event),
      bodyExpired: !data,
      deliveries,
      skipped,
    };
    return jsonText(detail, { data });
  }

  private async loadData({ seq, createdAt }: EventEntity): Promise<string | undefined> {
    const bodies = await loadBodies(this.database.bodies, [
      { eventSeq: seq, createdAtMs: createdAt.getTime() },
    ]);
    return bodies.get(seq)?.data.toString();
  }
}

/** The router notes only the reasons that cannot be worked out later. */
function whySkipped(event: EventEntity, endpoint: EndpointEntity): SkipReason {
  const noted = event.skipped?.[endpoint.id] as SkipReason | undefined;
  return noted ?? (endpoint.createdAt >= event.createdAt ? 'ENDPOINT_CREATED_LATER' : 'TYPE_NOT_SUBSCRIBED');
}

function toResponse({ id, type, orderingKey, occurredAt, createdAt }: EventEntity): EventResponse {
  return { id, type, orderingKey, occurredAt: occurredAt.toISOString(), createdAt: createdAt.toISOString() };
}
