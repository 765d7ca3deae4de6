import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository, type EntityManager } from 'typeorm';
import { EndpointEntity } from '#database/entities/endpoint.entity.js';
import type { Credentials } from '#domain/credentials.js';
import { resolveOptions } from '#domain/endpoint-options.js';
import { newId } from '#domain/ids.js';
import { Keyring } from '#domain/keyring.js';
import { MASK } from '#domain/masking.js';
import { newSigningSecret } from '#domain/signing.js';
import type { WorkspaceCaller } from '../auth/caller.js';
import { mapPage, newestFirst, type IdPageQuery, type Page } from '../http/paging.js';
import type { Once } from '../idempotency/once.js';
import { Problem } from '../problems/problem.js';
import { lockEndpoint } from '../storage/endpoint-locks.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import { maskedAuth } from './auth/check-auth.js';
import { EndpointRules } from './endpoint-rules.js';
import type { CreatedEndpoint, EndpointResponse, NewEndpoint } from './endpoints.schemas.js';
import { withMaskedUserinfo } from './userinfo.js';

const notFound = () => new Problem('WEBHOOK_ENDPOINT_NOT_FOUND', 'This workspace has no such endpoint');

@Injectable()
export class EndpointsService {
  constructor(
    @InjectRepository(EndpointEntity) private readonly endpoints: Repository<EndpointEntity>,
    private readonly workspaces: WorkspacesService,
    private readonly rules: EndpointRules,
    private readonly keyring: Keyring,
  ) {}

  async create(caller: WorkspaceCaller, fields: NewEndpoint, once: Once): Promise<CreatedEndpoint> {
    const { workspaceId } = caller;
    const { columns, secrets } = await this.rules.checkNew(caller, fields);

    const id = newId('whe');
    const secret = fields.secret ?? newSigningSecret();
    const credentials = this.keyring.seal({ secret, ...secrets } satisfies Credentials, id);
    return this.endpoints.manager.transaction(async (transaction) => {
      const { endpointLimit } = await this.workspaces.lock(transaction, workspaceId);
      if ((await transaction.countBy(EndpointEntity, { workspaceId })) >= endpointLimit) {
        throw new Problem(
          'WEBHOOK_ENDPOINT_LIMIT_REACHED',
          `This workspace has reached its endpoint limit of ${endpointLimit}`,
        );
      }
      await this.rules.checkProfile(fields.signatureProfile, secrets.headers, transaction);
      await transaction.insert(EndpointEntity, { id, workspaceId, credentials, ...columns });
      const endpoint = await transaction.findOneByOrFail(EndpointEntity, { id });
      return once.keep({ ...this.toResponse(endpoint), secret }, transaction);
    });
  }

  async get(workspaceId: string, id: string): Promise<EndpointResponse> {
    const endpoint = await this.endpoints.findOneBy({ workspaceId, id });
    if (!endpoint) throw notFound();
    return this.toResponse(endpoint);
  }

  async list(workspaceId: string, query: IdPageQuery): Promise<Page<EndpointResponse>> {
    const page = await newestFirst(
      this.endpoints.createQueryBuilder('endpoint').where({ workspaceId }),
      'id',
      query,
    );
    return mapPage(page, (endpoint) => this.toResponse(endpoint));
  }

  /** Passes for a deleted endpoint too, whose deliveries stay readable. */
  async requireEverExisted(workspaceId: string, id: string): Promise<void> {
    if (!(await this.endpoints.exists({ where: { workspaceId, id }, withDeleted: true }))) throw notFound();
  }

  /** Until the transaction ends, the endpoint does not change, and none of its failures is recorded. */
  async lock(transaction: EntityManager, workspaceId: string, id: string): Promise<EndpointEntity> {
    await lockEndpoint(transaction, workspaceId, id);
    const endpoint = await transaction.findOneBy(EndpointEntity, { workspaceId, id });
    if (!endpoint) throw notFound();
    return endpoint;
  }

  toResponse(endpoint: EndpointEntity): EndpointResponse {
    const { headers, userinfo, auth } = this.keyring.open<Credentials>(endpoint.credentials, endpoint.id);
    return {
      id: endpoint.id,
      url: withMaskedUserinfo(endpoint.url, userinfo),
      description: endpoint.description,
      eventTypes: endpoint.eventTypes,
      headers: Object.fromEntries(Object.keys(headers).map((name) => [name, MASK])),
      auth: maskedAuth(auth),
      status: endpoint.status,
      policy: endpoint.policy,
      ...resolveOptions(endpoint.options),
      failingSince: endpoint.failingSince?.toISOString() ?? null,
      createdAt: endpoint.createdAt.toISOString(),
      updatedAt: endpoint.updatedAt.toISOString(),
    };
  }
}
