import { Inject, Injectable } from '@nestjs/common';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import { Problem } from '../problems/problem.js';

/** Counts each workspace's calls to this process, a second at a time. */
@Injectable()
export class RateLimit {
  private readonly limiter: RateLimiterMemory;

  constructor(@Inject(SETTINGS) settings: Settings) {
    this.limiter = new RateLimiterMemory({ points: settings.HOOKRAIL_API_RATE_LIMIT, duration: 1 });
  }

  async count(workspaceId: string): Promise<void> {
    await this.limiter.consume(workspaceId).catch(() => {
      throw new Problem('RATE_LIMITED', `A workspace may make ${this.limiter.points} calls a second`);
    });
  }
}
