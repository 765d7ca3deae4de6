import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { PaymentsModule, type PaymentsOptions } from './payments.module.js';

export { paymentsCatalog } from './catalog.js';

/** Publishes made-up payments for a workspace until it is closed. */
export function startPayments(options: PaymentsOptions): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(PaymentsModule.register(options), {
    logger: ['warn', 'error'],
    abortOnError: false,
  });
}
