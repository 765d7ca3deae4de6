import type { Queryable } from '#database/database.js';
import {
  claimAlerts,
  finishAlert,
  postponeAlert,
  releaseAlert,
  type ClaimedAlert,
} from '#database/statements/alert-queue.js';
import { log, reportFault } from '#runtime/log.js';
import { persist } from '#runtime/persist.js';
import { Routine } from '#runtime/routine.js';
import { compose } from './compose.js';
import { recipientsOf } from './recipients.js';
import { SmtpHealth } from './smtp-health.js';
import type { Refusal, SendResult, Smtp } from './smtp.js';

const POLL_MS = 1000;
const MOST_AT_ONCE = 4;
const SEND_DEADLINE_MS = 30_000;
/** Outlasts a send, so that only an alert whose dispatcher went away is taken over. */
const CLAIM_MS = SEND_DEADLINE_MS + 10_000;
const STOP_GRACE_MS = 3000;
const LONGEST_WAIT_AFTER_REFUSAL_MS = 600_000;

const waitAfterRefusalMs = ({ refusals }: ClaimedAlert) =>
  Math.min(1000 * 1.5 ** refusals, LONGEST_WAIT_AFTER_REFUSAL_MS);

/** Sends due alerts. Any number of mailers can share the queue. */
export class Mailer {
  readonly health = new SmtpHealth();
  private readonly routine = new Routine('look for alerts', POLL_MS, () => this.startDueWork());
  private readonly underWay = new Set<Promise<void>>();
  private readonly givingUp = new AbortController();

  constructor(
    private readonly database: Queryable,
    private readonly smtp: Smtp,
    private readonly urlTemplate: string | undefined,
  ) {}

  start(): void {
    this.routine.start();
  }

  /** A mail that is cut off may go twice, so those under way get a moment to finish. */
  async stop(): Promise<void> {
    const timer = setTimeout(() => this.givingUp.abort(), STOP_GRACE_MS);
    await this.routine.stop();
    await Promise.all(this.underWay);
    clearTimeout(timer);
    this.smtp.close();
  }

  private async startDueWork(): Promise<number | void> {
    const { backoffLeftMs, isDown } = this.health;
    if (backoffLeftMs > 0) return backoffLeftMs;
    const room = (isDown ? 1 : MOST_AT_ONCE) - this.underWay.size;
    if (room <= 0) return;

    for (const alert of await claimAlerts(this.database, room, CLAIM_MS)) this.track(this.handle(alert));
    if (this.underWay.size === 0 && this.health.isCheckDue) this.track(this.checkServer());
  }

  private track(work: Promise<void>): void {
    this.underWay.add(work);
    void work.finally(() => {
      this.underWay.delete(work);
      this.routine.wake();
    });
  }

  /** Lets a wrong address or password show before an alert depends on it. */
  private checkServer(): Promise<void> {
    return this.smtp.verify(this.givingUp.signal).then(
      () => this.health.noteUp(),
      (error: unknown) => this.health.noteDown(error),
    );
  }

  private async handle(alert: ClaimedAlert): Promise<void> {
    const result = await this.send(alert).catch((error: unknown): SendResult => ({
      kind: 'refused',
      error,
      isFinal: false,
    }));
    if (result.kind === 'refused') report(alert, result);
    if (result.kind === 'answered') for (const refusal of result.refusals) report(alert, refusal);
    // The first try is made even when stopping.
    await this.record(alert, result).catch(() =>
      persist('record what became of an alert', () => this.record(alert, result), this.givingUp.signal),
    );
  }

  private async send(alert: ClaimedAlert): Promise<SendResult> {
    const to = recipientsOf(alert);
    if (to.length === 0) return { kind: 'answered', refusals: [] };
    const mail = { id: alert.messageId, to, ...compose(alert, this.urlTemplate) };

    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), SEND_DEADLINE_MS);
    const result = await this.smtp.send(mail, AbortSignal.any([deadline.signal, this.givingUp.signal]));
    clearTimeout(timer);
    if (result.kind === 'outage') this.health.noteDown(result.error);
    else this.health.noteUp();
    return result;
  }

  private record(alert: ClaimedAlert, result: SendResult): Promise<void> {
    const { database } = this;
    switch (result.kind) {
      case 'outage':
        return releaseAlert(database, alert);
      case 'refused':
        return result.isFinal
          ? finishAlert(database, alert)
          : postponeAlert(database, alert, waitAfterRefusalMs(alert));
      case 'answered': {
        const untold = result.refusals.filter(({ isFinal }) => !isFinal).map(({ recipient }) => recipient);
        if (untold.length === 0) return finishAlert(database, alert);
        return postponeAlert(database, alert, waitAfterRefusalMs(alert), untold);
      }
    }
  }
}

function report({ endpointId, kind }: ClaimedAlert, { error, isFinal }: Refusal): void {
  if (isFinal)
    log.warn({ error, endpointId, kind }, 'An alert or one of its recipients was refused for good');
  else reportFault('An alert has not reached everyone; trying again', error);
}
