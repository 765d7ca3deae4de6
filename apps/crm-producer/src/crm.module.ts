import { Module, type DynamicModule } from '@nestjs/common';
import { HookrailModule, type HookrailOptions } from '#producer/index.js';
import { SalesSimulator, WORKSPACE } from './sales-simulator.js';
import { CrmService } from './crm.service.js';

@Module({ providers: [CrmService, SalesSimulator] })
export class CrmModule {
  static register(hookrail: HookrailOptions, workspace: string): DynamicModule {
    return {
      module: CrmModule,
      imports: [HookrailModule.forRoot({ clientId: 'crm', ...hookrail })],
      providers: [{ provide: WORKSPACE, useValue: workspace }],
    };
  }
}
