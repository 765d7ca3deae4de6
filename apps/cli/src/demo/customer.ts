import type { ReceivedWebhook } from '../listen/receiver.js';

export const PATHS = { healthy: '/billing', flaky: '/sales', dead: '/legacy' };

const NOTES: Record<number, string> = { 500: ', to show a retry', 503: ', as the dead endpoint' };

/** How the demo's three endpoints answer. */
export class Customer {
  /** Once it is, the dead endpoint can be reactivated and catch up. */
  isRepaired = false;
  private flakyWebhooks = 0;

  answer({ path, attempt }: Pick<ReceivedWebhook, 'path' | 'attempt'>): number {
    if (path === PATHS.dead && !this.isRepaired) return 503;
    if (path === PATHS.flaky && attempt === '1' && this.flakyWebhooks++ % 3 === 0) return 500;
    return 204;
  }
}

export const noteOn = (status: number): string => NOTES[status] ?? '';
