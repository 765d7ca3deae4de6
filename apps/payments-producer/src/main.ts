import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { HookrailOptions } from '#producer/index.js';
import { PaymentsModule } from './payments.module.js';

export { paymentsCatalog } from './catalog.js';

/** Publishes made-up payments for `workspace` until it is closed. */
export function startPayments(
  hookrail: HookrailOptions,
  workspace: string,
): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(PaymentsModule.register(hookrail, workspace), {
    logger: ['warn', 'error'],
    abortOnError: false,
  });
}
