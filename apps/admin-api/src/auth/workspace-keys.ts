import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ApiKeyEntity } from '#database/entities/api-key.entity.js';
import { ApiKeysService } from '../api-keys/api-keys.service.js';
import { keyDigest, looksLikeKey } from '../api-keys/key-text.js';
import { RateLimit } from './rate-limit.js';

/** Every call that is let in reads its key anew, so a revoked one stops at once in every process. */
@Injectable()
export class WorkspaceKeys {
  /** Lets a flood be turned away before it reaches the database. */
  private readonly workspaceByDigest = new LRUCache<string, string>({ max: 10_000 });

  constructor(
    private readonly keys: ApiKeysService,
    private readonly rateLimit: RateLimit,
  ) {}

  /** Finds the key, and counts the call against its workspace's rate limit. */
  async admit(text: string): Promise<ApiKeyEntity | null> {
    if (!looksLikeKey(text)) return null;
    const digest = keyDigest(text);
    const knownWorkspace = this.workspaceByDigest.get(digest);
    if (knownWorkspace) await this.rateLimit.count(knownWorkspace);

    const key = await this.keys.findByDigest(digest);
    if (!key) this.workspaceByDigest.delete(digest);
    else if (!knownWorkspace) {
      this.workspaceByDigest.set(digest, key.workspaceId);
      await this.rateLimit.count(key.workspaceId);
    }
    return key;
  }
}
