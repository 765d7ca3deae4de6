import { ConfigurableModuleBuilder } from '@nestjs/common';
import type { HookrailOptions } from '../hookrail.options.js';
import type { DataSource } from './service-database.js';

export interface HookrailOutboxOptions extends HookrailOptions {
  /** The service's own PostgreSQL database, where `CreateHookrailOutbox` has run. */
  dataSource: DataSource;
  /** With `false`, this instance only writes, and others relay. Default `true`. */
  relay?: boolean;
  /** How often an idle relay looks for events that other instances wrote. Default 250. */
  pollIntervalMs?: number;
}

export const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN: OUTBOX_OPTIONS } =
  new ConfigurableModuleBuilder<HookrailOutboxOptions>()
    .setClassMethodName('forRoot')
    .setExtras({ isGlobal: true }, (definition, { isGlobal }) => ({ ...definition, global: isGlobal }))
    .build();
