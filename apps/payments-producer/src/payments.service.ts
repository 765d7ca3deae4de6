import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { HookrailProducer } from '#producer/index.js';
import type { Payment, PaymentEvents } from './catalog.js';

@Injectable()
export class PaymentsService {
  constructor(private readonly hookrail: HookrailProducer<PaymentEvents>) {}

  async open(workspace: string, amountCents: number): Promise<Payment> {
    const payment = { paymentId: `pay_${randomBytes(6).toString('hex')}`, amountCents, currency: 'EUR' };
    await this.hookrail.publish({
      workspace,
      type: 'payment.pending',
      data: payment,
      ...keys(payment, 'pending'),
    });
    return payment;
  }

  async confirm(workspace: string, payment: Payment): Promise<void> {
    await this.hookrail.publish({ workspace, type: 'payment.paid', data: payment, ...keys(payment, 'paid') });
  }

  async decline(workspace: string, payment: Payment, reason: string): Promise<void> {
    const data = { ...payment, reason };
    await this.hookrail.publish({ workspace, type: 'payment.failed', data, ...keys(payment, 'failed') });
  }
}

/** The id makes a repeated call one event. The ordering key keeps a payment's steps in order. */
const keys = ({ paymentId }: Payment, step: string) => ({
  id: `${paymentId}.${step}`,
  orderingKey: paymentId,
});
