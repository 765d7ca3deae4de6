import { Inject, Injectable } from '@nestjs/common';
import { bodyRetentionMs } from '#database/retention/retention.js';
import { SETTINGS, type Settings } from '#runtime/settings.js';

/** Bodies are erased some time after they expire. The API stops showing them on the dot. */
@Injectable()
export class BodyRetention {
  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  hasExpired({ createdAt }: { createdAt: Date }): boolean {
    return Date.now() - createdAt.getTime() > bodyRetentionMs(this.settings);
  }
}
