import { Module } from '@nestjs/common';
import { HookrailOutbox } from './outbox.js';
import { ConfigurableModuleClass } from './outbox.options.js';

/** Import it once, with `forRoot` or `forRootAsync`, and inject `HookrailOutbox` anywhere. */
@Module({ providers: [HookrailOutbox], exports: [HookrailOutbox] })
export class HookrailOutboxModule extends ConfigurableModuleClass {}
