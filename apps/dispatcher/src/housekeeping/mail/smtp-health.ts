import { describeError, log, reportFault } from '#runtime/log.js';

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 3000;
const CHECK_WHEN_UP_MS = 60_000;
const CHECK_WHEN_DOWN_MS = 10_000;

/** What the last contact with the mail server showed, and when to make the next. */
export class SmtpHealth {
  private outage: { cause: string; backoffMs: number } | undefined;
  private lastContactAt = -Infinity;

  get isDown(): boolean {
    return this.outage !== undefined;
  }

  get backoffLeftMs(): number {
    return this.outage ? this.lastContactAt + this.outage.backoffMs - performance.now() : 0;
  }

  get isCheckDue(): boolean {
    return performance.now() - this.lastContactAt >= (this.outage ? CHECK_WHEN_DOWN_MS : CHECK_WHEN_UP_MS);
  }

  /** For `/readyz`, which needs no key and so gets the kind of fault alone. */
  get remark(): string | undefined {
    return this.outage && `Alerts are not being sent: the SMTP server cannot be used (${this.outage.cause})`;
  }

  noteUp(): void {
    if (this.outage) log.info('The SMTP server works again');
    this.outage = undefined;
    this.lastContactAt = performance.now();
  }

  noteDown(error: unknown): void {
    reportFault('Cannot use the SMTP server; alerts wait for it', error);
    const { code, name = 'Error' } = describeError(error);
    const backoffMs = this.outage
      ? Math.min(2 * this.outage.backoffMs, LONGEST_BACKOFF_MS)
      : FIRST_BACKOFF_MS;
    this.outage = { cause: typeof code === 'string' ? code : name, backoffMs };
    this.lastContactAt = performance.now();
  }
}
