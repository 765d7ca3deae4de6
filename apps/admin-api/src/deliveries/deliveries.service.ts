import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { Database, type Queryable } from '#database/database.js';
import { EventEntity } from '#database/entities/event.entity.js';
import { loadAttempts, type LoggedAttempt } from '#database/statements/attempt-log.js';
import { loadBodies } from '#database/statements/bodies.js';
import {
  findDelivery,
  listDeliveries,
  type DeliverySearch,
  type LoggedDelivery,
} from '#database/statements/delivery-log.js';
import { envelope } from '#domain/envelope.js';
import { timeOfId } from '#domain/ids.js';
import { EndpointsService } from '../endpoints/endpoints.service.js';
import { mapPage, toPage, type Page } from '../http/paging.js';
import { Problem } from '../problems/problem.js';
import { BodyRetention } from '../storage/body-retention.js';
import { toAttemptResponse, toDeliveryResponse } from './deliveries.response.js';
import type {
  DeliveryDetail,
  DeliveryQuery,
  DeliveryResponse,
  ResentDelivery,
} from './deliveries.schemas.js';

const EMPTY_PAGE: Page<never> = { data: [], nextCursor: null };

export const deliveryNotFound = () =>
  new Problem('WEBHOOK_DELIVERY_NOT_FOUND', 'This workspace has no such delivery');

@Injectable()
export class DeliveriesService {
  constructor(
    @InjectRepository(EventEntity) private readonly events: Repository<EventEntity>,
    private readonly database: Database,
    private readonly endpoints: EndpointsService,
    private readonly retention: BodyRetention,
  ) {}

  async list(workspaceId: string, query: DeliveryQuery): Promise<Page<DeliveryResponse>> {
    const { limit, cursor, status: statuses, eventId, ...filters } = query;
    const event = eventId === undefined ? undefined : await this.findArrival(workspaceId, eventId);
    if (eventId !== undefined && !event) return EMPTY_PAGE;
    const after = cursor && { createdAt: new Date(cursor[0]), eventSeq: cursor[1], endpointId: cursor[2] };

    return this.inOneSnapshot(async (snapshot) => {
      const rows = await listDeliveries(snapshot, {
        ...filters,
        workspaceId,
        statuses,
        event,
        after,
        limit: limit + 1,
      });
      const page = toPage(rows, limit, (row) => [row.createdAt.getTime(), row.eventSeq, row.endpointId]);
      const attempts = await loadAttempts(snapshot, page.data, 1);
      const latest = new Map(attempts.map((attempt) => [attempt.deliveryId, attempt]));
      return mapPage(page, (delivery) => {
        const last = latest.get(delivery.id);
        return toDeliveryResponse(delivery, last && toAttemptResponse(last, this.hasBodyExpired(delivery)));
      });
    });
  }

  async listOfEndpoint(
    workspaceId: string,
    endpointId: string,
    query: DeliveryQuery,
  ): Promise<Page<DeliveryResponse>> {
    await this.endpoints.requireEverExisted(workspaceId, endpointId);
    if ((query.endpointId ?? endpointId) !== endpointId) return EMPTY_PAGE;
    return this.list(workspaceId, { ...query, endpointId });
  }

  get(workspaceId: string, id: string): Promise<DeliveryDetail> {
    return this.inOneSnapshot((snapshot) => this.read(snapshot, workspaceId, id));
  }

  async read(database: Queryable, workspaceId: string, id: string): Promise<DeliveryDetail> {
    const delivery = await findDelivery(database, workspaceId, id);
    if (!delivery) throw deliveryNotFound();
    const hasBodyExpired = this.hasBodyExpired(delivery);
    const logged = await loadAttempts(database, [delivery]);
    const attempts = logged.map((attempt) => toAttemptResponse(attempt, hasBodyExpired));
    const requestBody = hasBodyExpired ? null : await loadRequestBody(database, delivery, logged);
    return { ...toDeliveryResponse(delivery, attempts.at(-1)), requestBody, attempts };
  }

  async readWithoutBodies(database: Queryable, workspaceId: string, id: string): Promise<ResentDelivery> {
    const delivery = (await findDelivery(database, workspaceId, id))!;
    const [last] = await loadAttempts(database, [delivery], 1);
    const { responseBody: _, ...rest } = toDeliveryResponse(delivery, last && toAttemptResponse(last, true));
    return rest;
  }

  /** An unfinished delivery keeps its bodies. */
  private hasBodyExpired(delivery: LoggedDelivery): boolean {
    return delivery.finishedAt !== null && this.retention.hasExpired(delivery);
  }

  private async findArrival(workspaceId: string, id: string): Promise<DeliverySearch['event']> {
    const event = await this.events.findOneBy({ workspaceId, id });
    if (event) return event;
    // A test has no event row, and is found by the time in its event's id.
    const createdAtMs = timeOfId(id);
    return createdAtMs === undefined ? undefined : { id, createdAt: new Date(createdAtMs) };
  }

  /** So that a delivery's status, its count and its attempts agree while it is being sent. */
  private inOneSnapshot<Result>(read: (snapshot: Queryable) => Promise<Result>): Promise<Result> {
    return this.database.general.transaction(async (transaction) => {
      await transaction.query('set transaction isolation level repeatable read, read only');
      return read(transaction);
    });
  }
}

async function loadRequestBody(
  database: Queryable,
  delivery: LoggedDelivery,
  attempts: LoggedAttempt[],
): Promise<string | null> {
  const { eventSeq, createdAt } = delivery;
  const body = (await loadBodies(database, [{ eventSeq, createdAtMs: createdAt.getTime() }])).get(eventSeq);
  if (!body) return null;
  // The format may have changed since. An attempt whose outcome is unknown does not say which it had.
  const sent = attempts.findLast(({ durationMs }) => durationMs !== null);
  const isRaw = sent?.isRaw ?? (await isRawNow(database, delivery.endpointId));
  return (
    isRaw ? body.data : envelope({ ...delivery, occurredAtMs: body.occurredAtMs }, body.data)
  ).toString();
}

async function isRawNow(database: Queryable, endpointId: string): Promise<boolean> {
  const { rowCount } = await database.query(
    `select from hookrail.endpoints where id = $1 and options ->> 'format' = 'raw'`,
    [endpointId],
  );
  return rowCount === 1;
}
