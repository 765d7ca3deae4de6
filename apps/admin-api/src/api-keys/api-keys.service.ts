import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { ApiKeyEntity } from '#database/entities/api-key.entity.js';
import { newId } from '#domain/ids.js';
import { mapPage, newestFirst, type IdPageQuery, type Page } from '../http/paging.js';
import type { Once } from '../idempotency/once.js';
import { Problem } from '../problems/problem.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import type { ApiKeyResponse, CreatedApiKey, NewApiKey } from './api-keys.schemas.js';
import { keyDigest, newKey } from './key-text.js';

@Injectable()
export class ApiKeysService {
  constructor(
    @InjectRepository(ApiKeyEntity) private readonly keys: Repository<ApiKeyEntity>,
    private readonly workspaces: WorkspacesService,
  ) {}

  async create(workspaceId: string, { scopes, description }: NewApiKey, once: Once): Promise<CreatedApiKey> {
    const key = newKey('key');
    const row = this.keys.create({
      id: newId('key'),
      workspaceId,
      digest: keyDigest(key),
      lastCharacters: key.slice(-4),
      description,
      scopes: [...new Set(scopes)],
    });
    return this.keys.manager.transaction(async (transaction) => {
      await this.workspaces.lock(transaction, workspaceId);
      await transaction.insert(ApiKeyEntity, row);
      return once.keep({ ...toResponse(row), key }, transaction);
    });
  }

  async list(workspaceId: string, query: IdPageQuery): Promise<Page<ApiKeyResponse>> {
    await this.workspaces.get(workspaceId);
    const keys = this.keys.createQueryBuilder('key').where({ workspaceId });
    return mapPage(await newestFirst(keys, 'id', query), toResponse);
  }

  async revoke(workspaceId: string, id: string): Promise<void> {
    await this.workspaces.get(workspaceId);
    const { affected } = await this.keys.delete({ workspaceId, id });
    if (!affected) throw new Problem('API_KEY_NOT_FOUND', 'This workspace has no such key');
  }

  findByDigest(digest: string): Promise<ApiKeyEntity | null> {
    return this.keys.findOneBy({ digest });
  }
}

function toResponse({ id, description, scopes, lastCharacters, createdAt }: ApiKeyEntity): ApiKeyResponse {
  return { id, description, scopes, lastCharacters, createdAt: createdAt.toISOString() };
}
