import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Inject,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { PaymentsService } from './payments.service.js';

export const WORKSPACE = Symbol('workspace');
const STEP_MS = 5000;

/** Stands in for shoppers and their bank: opens a payment, settles it a little later, and starts again. */
@Injectable()
export class CheckoutSimulator implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();

  constructor(
    private readonly payments: PaymentsService,
    @Inject(WORKSPACE) private readonly workspace: string,
  ) {}

  onApplicationBootstrap(): void {
    void this.run(this.stopping.signal);
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.checkOut(signal).catch((error: Error) => {
        if (!signal.aborted) Logger.warn(error.message, CheckoutSimulator.name);
      });
      await sleep(STEP_MS, undefined, { signal }).catch(() => {});
    }
  }

  private async checkOut(signal: AbortSignal): Promise<void> {
    const payment = await this.payments.open(this.workspace, randomInt(500, 20_000));
    await sleep(STEP_MS, undefined, { signal });
    if (randomInt(5) > 0) await this.payments.confirm(this.workspace, payment);
    else await this.payments.decline(this.workspace, payment, 'insufficient_funds');
  }
}
