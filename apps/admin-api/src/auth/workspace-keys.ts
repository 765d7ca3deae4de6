import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ApiKeysService } from '../api-keys/api-keys.service.js';
import { keyDigest, looksLike } from '../api-keys/key-text.js';
import { PortalSessionsService } from '../portal-sessions/portal-sessions.service.js';
import type { WorkspaceCaller } from './caller.js';
import { RateLimit } from './rate-limit.js';

/** An API key or a portal session. */
type WorkspaceKey = Omit<WorkspaceCaller, 'type' | 'isOperator'>;

/** Every call that is let in reads its key anew, so a revoked one stops at once in every process. */
@Injectable()
export class WorkspaceKeys {
  /** Lets a flood be turned away before it reaches the database. */
  private readonly workspaceByDigest = new LRUCache<string, string>({ max: 10_000 });

  constructor(
    private readonly keys: ApiKeysService,
    private readonly sessions: PortalSessionsService,
    private readonly rateLimit: RateLimit,
  ) {}

  /** Finds the key, and counts the call against its workspace's rate limit. */
  async admit(text: string): Promise<WorkspaceKey | null> {
    const isSession = looksLike('session', text);
    if (!isSession && !looksLike('key', text)) return null;
    const digest = keyDigest(text);
    const knownWorkspace = this.workspaceByDigest.get(digest);
    if (knownWorkspace) await this.rateLimit.count(knownWorkspace);

    const key = await (isSession ? this.sessions : this.keys).findByDigest(digest);
    if (!key) this.workspaceByDigest.delete(digest);
    else if (!knownWorkspace) {
      this.workspaceByDigest.set(digest, key.workspaceId);
      await this.rateLimit.count(key.workspaceId);
    }
    return key;
  }
}
