import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Raw, Repository } from 'typeorm';
import { PortalSessionEntity } from '#database/entities/portal-session.entity.js';
import { toMilliseconds } from '#domain/duration.js';
import { newId } from '#domain/ids.js';
import { keyDigest, newKey } from '../api-keys/key-text.js';
import type { Caller } from '../auth/caller.js';
import { mapPage, newestFirst, type IdPageQuery, type Page } from '../http/paging.js';
import type { Once } from '../idempotency/once.js';
import { PortalAddress } from '../portal/portal-address.js';
import { Problem } from '../problems/problem.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import type {
  CreatedPortalSession,
  NewPortalSession,
  PortalSessionResponse,
} from './portal-sessions.schemas.js';

/** By the database's clock, so that every process agrees. */
const isLive = () => ({ expiresAt: Raw((column) => `${column} > now()`) });

@Injectable()
export class PortalSessionsService {
  constructor(
    @InjectRepository(PortalSessionEntity) private readonly sessions: Repository<PortalSessionEntity>,
    private readonly workspaces: WorkspacesService,
    private readonly address: PortalAddress,
  ) {}

  async create(
    maker: Caller,
    workspaceId: string,
    { scopes, expiresIn }: NewPortalSession,
    once: Once,
  ): Promise<CreatedPortalSession> {
    if (!scopes.every((scope) => maker.scopes.includes(scope))) {
      throw Problem.inField(
        'scopes',
        'may not allow more than the calling key does',
        'API_KEY_SCOPE_REQUIRED',
      );
    }
    const [id, token] = [newId('ses'), newKey('session')];
    return this.sessions.manager.transaction(async (transaction) => {
      await this.workspaces.lock(transaction, workspaceId);
      await transaction.insert(PortalSessionEntity, {
        id,
        workspaceId,
        operatorKeyId: maker.type === 'operatorKey' ? maker.id : null,
        digest: keyDigest(token),
        scopes: [...new Set(scopes)],
        expiresAt: () => `now() + ${toMilliseconds(expiresIn)} * interval '1 ms'`,
      });
      const session = await transaction.findOneByOrFail(PortalSessionEntity, { id });
      return once.keep({ ...toResponse(session), url: this.address.linkWith(token) }, transaction);
    });
  }

  async list(workspaceId: string, query: IdPageQuery): Promise<Page<PortalSessionResponse>> {
    await this.workspaces.get(workspaceId);
    const live = this.sessions.createQueryBuilder('session').where({ workspaceId, ...isLive() });
    return mapPage(await newestFirst(live, 'id', query), toResponse);
  }

  async end(workspaceId: string, id: string): Promise<void> {
    await this.workspaces.get(workspaceId);
    const { affected } = await this.sessions.delete({ workspaceId, id, ...isLive() });
    if (!affected) throw new Problem('PORTAL_SESSION_NOT_FOUND', 'This workspace has no such live session');
  }

  findByDigest(digest: string): Promise<PortalSessionEntity | null> {
    return this.sessions.findOneBy({ digest, ...isLive() });
  }
}

function toResponse({ id, scopes, expiresAt, createdAt }: PortalSessionEntity): PortalSessionResponse {
  return { id, scopes, expiresAt: expiresAt.toISOString(), createdAt: createdAt.toISOString() };
}
