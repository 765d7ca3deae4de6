import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { OperatorKeyEntity } from '#database/entities/operator-key.entity.js';
import { newId } from '#domain/ids.js';
import { keyDigest, newKey } from '../api-keys/key-text.js';
import { mapPage, newestFirst, type IdPageQuery, type Page } from '../http/paging.js';
import type { Once } from '../idempotency/once.js';
import { Problem } from '../problems/problem.js';
import { OperatorKeyCache } from './operator-key-cache.js';
import type { CreatedOperatorKey, NewOperatorKey, OperatorKeyResponse } from './operator-keys.schemas.js';

@Injectable()
export class OperatorKeysService {
  constructor(
    @InjectRepository(OperatorKeyEntity) private readonly keys: Repository<OperatorKeyEntity>,
    private readonly cache: OperatorKeyCache,
  ) {}

  async create(fields: NewOperatorKey, once: Once): Promise<CreatedOperatorKey> {
    const key = newKey('operator');
    const row = this.keys.create({
      ...fields,
      id: newId('opk'),
      digest: keyDigest(key),
      lastCharacters: key.slice(-4),
    });
    return this.keys.manager.transaction(async (transaction) => {
      await transaction.insert(OperatorKeyEntity, row);
      return once.keep({ ...toResponse(row), key }, transaction);
    });
  }

  async list(query: IdPageQuery): Promise<Page<OperatorKeyResponse>> {
    return mapPage(await newestFirst(this.keys.createQueryBuilder('key'), 'id', query), toResponse);
  }

  async revoke(id: string): Promise<void> {
    const { affected } = await this.keys.delete({ id });
    if (!affected) throw new Problem('API_KEY_NOT_FOUND', 'There is no such operator key');
    await this.cache.refresh();
  }
}

function toResponse({ id, name, scope, lastCharacters, createdAt }: OperatorKeyEntity): OperatorKeyResponse {
  return { id, name, scope, lastCharacters, createdAt: createdAt.toISOString() };
}
