import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { HookrailProducer } from '#producer/index.js';
import type { CrmEvents, Deal } from './catalog.js';

const newId = (prefix: string) => `${prefix}_${randomBytes(6).toString('hex')}`;

@Injectable()
export class CrmService {
  constructor(private readonly hookrail: HookrailProducer<CrmEvents>) {}

  async addLead(workspace: string, email: string, valueCents: number): Promise<Deal> {
    const contact = { contactId: newId('con'), email };
    const deal = { dealId: newId('deal'), contactId: contact.contactId, valueCents };
    // Concurrent calls go to Kafka as one batch.
    await Promise.all([
      this.hookrail.publish({ workspace, type: 'contact.created', data: contact }),
      this.hookrail.publish({ workspace, type: 'deal.created', data: deal, orderingKey: deal.dealId }),
    ]);
    return deal;
  }

  async win(workspace: string, deal: Deal, signedAt: Date): Promise<void> {
    await this.hookrail.publish({
      workspace,
      type: 'deal.won',
      data: deal,
      orderingKey: deal.dealId,
      occurredAt: signedAt,
    });
  }
}
