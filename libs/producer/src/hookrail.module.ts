import { Module } from '@nestjs/common';
import { ConfigurableModuleClass } from './hookrail.options.js';
import { HookrailProducer } from './hookrail.producer.js';

/** Import it once, with `forRoot` or `forRootAsync`, and inject `HookrailProducer` anywhere. */
@Module({ providers: [HookrailProducer], exports: [HookrailProducer] })
export class HookrailModule extends ConfigurableModuleClass {}
