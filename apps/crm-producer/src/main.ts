import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { HookrailOptions } from '#producer/index.js';
import { CrmModule } from './crm.module.js';

export { crmCatalog } from './catalog.js';

/** Publishes made-up contacts and deals for `workspace` until it is closed. */
export function startCrm(hookrail: HookrailOptions, workspace: string): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(CrmModule.register(hookrail, workspace), {
    logger: ['warn', 'error'],
    abortOnError: false,
  });
}
