import { Inject, Module, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { dropStaleAlerts } from '#database/statements/alert-queue.js';
import { log } from '#runtime/log.js';
import { Readiness } from '#runtime/readiness.js';
import { Routine } from '#runtime/routine.js';
import { SETTINGS } from '#runtime/settings.js';
import type { DispatcherSettings } from '../../settings.js';
import { Mailer } from './mailer.js';
import { Smtp } from './smtp.js';

const DROP_AT_ONCE = 5000;

@Module({})
export class MailModule implements OnModuleInit, OnModuleDestroy {
  /** Runs without a mail server too, which is when alerts pile up. */
  private readonly cleaner = new Routine('drop stale alerts', 60_000, () => this.dropStale());
  private mailer: Mailer | undefined;

  constructor(
    private readonly database: Database,
    private readonly readiness: Readiness,
    @Inject(SETTINGS) private readonly settings: DispatcherSettings,
  ) {}

  async onModuleInit(): Promise<void> {
    this.cleaner.start();
    const { SMTP_URL, HOOKRAIL_MAIL_FROM, HOOKRAIL_ALERT_URL } = this.settings;
    if (!SMTP_URL) return;
    const smtp = await Smtp.load(SMTP_URL, HOOKRAIL_MAIL_FROM);
    const mailer = new Mailer(this.database.general, smtp, HOOKRAIL_ALERT_URL);
    // Deliveries do not depend on mail, so its outage is a remark and no reason to be unready.
    this.readiness.add('mail', () => mailer.health.remark);
    mailer.start();
    this.mailer = mailer;
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.cleaner.stop(), this.mailer?.stop()]);
  }

  private async dropStale(): Promise<number | void> {
    const count = await dropStaleAlerts(this.database.general, DROP_AT_ONCE);
    if (count > 0) log.warn({ count }, 'Dropped unsent alerts that were too old or whose endpoint is gone');
    if (count === DROP_AT_ONCE) return 0;
  }
}
