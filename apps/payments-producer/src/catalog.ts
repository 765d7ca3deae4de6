import type { EventCatalog } from '#producer/index.js';

export interface Payment {
  paymentId: string;
  amountCents: number;
  currency: string;
}

export interface PaymentEvents {
  'payment.pending': Payment;
  'payment.paid': Payment;
  'payment.failed': Payment & { reason: string };
}

const payment = { paymentId: 'pay_81', amountCents: 1050, currency: 'EUR' };

export const paymentsCatalog: EventCatalog<PaymentEvents> = {
  'payment.pending': { description: 'A payment awaits the bank.', example: payment },
  'payment.paid': { description: 'The bank confirmed a payment.', example: payment },
  'payment.failed': {
    description: 'The bank declined a payment.',
    example: { ...payment, reason: 'insufficient_funds' },
  },
};
