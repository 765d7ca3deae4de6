import { describeError } from './log.js';
import { withinTime } from './persist.js';

const CHECK_TIMEOUT_MS = 2000;

/** Throws when its part is not ready. It may return a remark for a part that is. */
export type Check = () => Promise<string | void> | string | void;

export interface CheckResult {
  status: 'up' | 'down';
  message?: string;
}

/** The checks behind `/readyz`. */
export class Readiness {
  private readonly checks = new Map<string, Check>();

  add(name: string, check: Check): void {
    this.checks.set(name, check);
  }

  async report(): Promise<{ status: 'ok' | 'error'; details: Record<string, CheckResult> }> {
    const results = await Promise.all(
      [...this.checks].map(async ([name, check]) => [name, await run(check)] as const),
    );
    const ready = results.every(([, { status }]) => status === 'up');
    return { status: ready ? 'ok' : 'error', details: Object.fromEntries(results) };
  }
}

async function run(check: Check): Promise<CheckResult> {
  try {
    return { status: 'up', message: (await withinTime(check(), CHECK_TIMEOUT_MS)) ?? undefined };
  } catch (error) {
    // The route needs no key, so it names the kind of fault and leaves addresses to the log.
    const { code, name, message } = describeError(error);
    return { status: 'down', message: code ?? (name === 'Error' ? message : name) };
  }
}
