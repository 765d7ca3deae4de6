import { Inject, Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { EndpointEntity } from '#database/entities/endpoint.entity.js';
import { EventTypeEntity } from '#database/entities/event-type.entity.js';
import { PolicyEntity } from '#database/entities/policy.entity.js';
import { WorkspaceEntity } from '#database/entities/workspace.entity.js';
import { bodyRetentionMs } from '#database/retention/retention.js';
import { findDelivery } from '#database/statements/delivery-log.js';
import { keepBodies, reopenDeliveries } from '#database/statements/reopening.js';
import { insertTestDelivery } from '#database/statements/test-deliveries.js';
import { newId } from '#domain/ids.js';
import type { Pointer } from '#domain/pointer.js';
import { resolvePolicy } from '#domain/policy.js';
import { matchesType } from '#domain/type-patterns.js';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import { EndpointsService } from '../endpoints/endpoints.service.js';
import type { Once } from '../idempotency/once.js';
import { Problem } from '../problems/problem.js';
import { connectionOf } from '../storage/connection-of.js';
import { Pointers } from '../storage/pointers.js';
import type { DeliveryDetail, ResentDelivery, TestRequest } from './deliveries.schemas.js';
import { DeliveriesService, deliveryNotFound } from './deliveries.service.js';

/** Sent when no type is asked for and the catalog has none that the endpoint takes. */
const FALLBACK_TEST = { name: 'webhook.test', example: '{}' };

/** Resends and tests. */
@Injectable()
export class ManualDeliveriesService {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly dataSource: DataSource,
    private readonly deliveries: DeliveriesService,
    private readonly endpoints: EndpointsService,
    private readonly pointers: Pointers,
  ) {}

  resend(workspaceId: string, id: string, once: Once): Promise<ResentDelivery> {
    return this.queue(once, async (transaction) => {
      const connection = await connectionOf(transaction);
      const seen = await findDelivery(connection, workspaceId, id);
      if (!seen) throw deliveryNotFound();
      if (seen.isTest) throw new Problem('WEBHOOK_DELIVERY_IS_TEST', 'A test is not resent; send a new one');

      // Under the lock, concurrent resends see each other.
      const endpoint = await this.endpoints.lock(transaction, workspaceId, seen.endpointId);
      const delivery = await findDelivery(connection, workspaceId, id);
      if (!delivery) throw deliveryNotFound();
      if (endpoint.status !== 'ACTIVE') {
        throw new Problem('WEBHOOK_ENDPOINT_NOT_ACTIVE', `The endpoint is ${endpoint.status}`);
      }
      if (!delivery.finishedAt)
        throw new Problem('WEBHOOK_DELIVERY_IN_PROGRESS', `The delivery is ${delivery.status}`);
      const { maxResends } = await policyOf(transaction, endpoint);
      if (maxResends !== null && delivery.resendCount >= maxResends) {
        throw new Problem('WEBHOOK_RESEND_LIMIT_REACHED', `A delivery may be resent ${maxResends} times`);
      }

      const reopening = { ...delivery, createdAtMs: delivery.createdAt.getTime() };
      const [bytes] = (await keepBodies(connection, [reopening], bodyRetentionMs(this.settings))).values();
      if (!bytes) throw new Problem('WEBHOOK_DELIVERY_BODY_EXPIRED', 'The body has expired and was erased');
      const pointers = await reopenDeliveries(connection, endpoint.id, [{ ...reopening, bytes }], 'resend');
      return { answer: await this.deliveries.readWithoutBodies(connection, workspaceId, id), pointers };
    });
  }

  sendTest(
    workspaceId: string,
    endpointId: string,
    { type, confirm }: TestRequest,
    once: Once,
  ): Promise<DeliveryDetail> {
    return this.queue(once, async (transaction) => {
      const connection = await connectionOf(transaction);
      const endpoint = await this.endpoints.lock(transaction, workspaceId, endpointId);
      if (endpoint.options.format === 'raw' && !confirm) {
        throw Problem.inField(
          'confirm',
          'must be true: a raw body does not say that it is a test, so the receiver may act on it',
        );
      }
      const { name, example } = await exampleFor(transaction, endpoint, type ?? undefined);
      const [{ now }] = await transaction.query<[{ now: Date }]>('select now()');
      const pointer = await insertTestDelivery(connection, {
        id: newId('whd', now.getTime()),
        // A test has no event row. The log finds it by the time in this id.
        eventId: newId('evt', now.getTime()),
        endpointId,
        type: name,
        data: example,
        createdAt: now,
      });
      return {
        answer: await this.deliveries.read(connection, workspaceId, pointer.delivery!),
        pointers: [pointer],
      };
    });
  }

  private async queue<Answer>(
    once: Once,
    open: (transaction: EntityManager) => Promise<{ answer: Answer; pointers: Pointer[] }>,
  ): Promise<Answer> {
    const { answer, pointers } = await this.dataSource.transaction(async (transaction) => {
      const opened = await open(transaction);
      await once.keep(opened.answer, transaction);
      return opened;
    });
    this.pointers.announce(pointers);
    return answer;
  }
}

async function policyOf(transaction: EntityManager, endpoint: EndpointEntity) {
  const name =
    endpoint.policy ??
    (await transaction.findOneByOrFail(WorkspaceEntity, { id: endpoint.workspaceId })).policy;
  return resolvePolicy(name, (await transaction.findOneBy(PolicyEntity, { name }))?.definition);
}

async function exampleFor(
  transaction: EntityManager,
  { eventTypes }: EndpointEntity,
  asked: string | undefined,
) {
  const catalog = await transaction.find(EventTypeEntity, { select: { name: true }, order: { name: 'ASC' } });
  const name =
    asked ?? catalog.find((type) => eventTypes.some((pattern) => matchesType(pattern, type.name)))?.name;
  if (name === undefined) return FALLBACK_TEST;
  const type = await transaction.findOneBy(EventTypeEntity, { name });
  if (!type) throw Problem.inField('type', 'is not in the catalog', 'WEBHOOK_EVENT_TYPE_INVALID');
  return type;
}
