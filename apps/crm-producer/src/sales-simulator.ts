import { randomInt } from 'node:crypto';
import {
  Inject,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import type { Deal } from './catalog.js';
import { CrmService } from './crm.service.js';

export const WORKSPACE = Symbol('workspace');
const STEP_MS = 12_000;

/** Stands in for a sales team, which by turns finds a lead and wins its deal. */
@Injectable()
export class SalesSimulator implements OnApplicationBootstrap, OnModuleDestroy {
  private timer: NodeJS.Timeout | undefined;
  private openDeals: Deal[] = [];

  constructor(
    private readonly crm: CrmService,
    @Inject(WORKSPACE) private readonly workspace: string,
  ) {}

  onApplicationBootstrap(): void {
    const step = () =>
      void this.work().catch((error: Error) => Logger.warn(error.message, SalesSimulator.name));
    this.timer = setInterval(step, STEP_MS);
    step();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private async work(): Promise<void> {
    const deal = this.openDeals.shift();
    if (deal) return this.crm.win(this.workspace, deal, new Date());
    const email = `buyer${randomInt(1000)}@example.com`;
    this.openDeals.push(await this.crm.addLead(this.workspace, email, randomInt(10, 100) * 10_000));
  }
}
