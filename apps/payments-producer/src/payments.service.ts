import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { HookrailOutbox } from '#producer/index.js';
import type { Payment, PaymentEvents } from './catalog.js';
import { PaymentEntity } from './payment.entity.js';

/** Each change to a payment and its event are committed together, or not at all. */
@Injectable()
export class PaymentsService {
  constructor(
    private readonly database: DataSource,
    private readonly outbox: HookrailOutbox<PaymentEvents>,
  ) {}

  async open(workspace: string, amountCents: number): Promise<Payment> {
    const id = `pay_${randomBytes(6).toString('hex')}`;
    const data = { paymentId: id, amountCents, currency: 'EUR' };
    await this.database.transaction(async (transaction) => {
      await transaction.insert(PaymentEntity, {
        id,
        workspace,
        amountCents,
        currency: data.currency,
        status: 'pending',
      });
      await this.outbox.publish(transaction, { workspace, type: 'payment.pending', orderingKey: id, data });
    });
    return data;
  }

  async confirm(workspace: string, payment: Payment): Promise<void> {
    const orderingKey = payment.paymentId;
    await this.database.transaction(async (transaction) => {
      await settle(transaction, payment, 'paid');
      await this.outbox.publish(transaction, { workspace, type: 'payment.paid', orderingKey, data: payment });
    });
  }

  async decline(workspace: string, payment: Payment, reason: string): Promise<void> {
    const orderingKey = payment.paymentId;
    const data = { ...payment, reason };
    await this.database.transaction(async (transaction) => {
      await settle(transaction, payment, 'failed');
      await this.outbox.publish(transaction, { workspace, type: 'payment.failed', orderingKey, data });
    });
  }
}

/** It comes before publishing, so that the row's lock puts a payment's events in the order of their commits. */
async function settle(transaction: EntityManager, { paymentId: id }: Payment, status: 'paid' | 'failed') {
  const { affected } = await transaction.update(PaymentEntity, { id, status: 'pending' }, { status });
  if (affected === 0) throw new Error(`Payment ${id} is not pending`);
}
