import { Module, type DynamicModule } from '@nestjs/common';
import { HookrailModule, type HookrailOptions } from '#producer/index.js';
import { CheckoutSimulator, WORKSPACE } from './checkout-simulator.js';
import { PaymentsService } from './payments.service.js';

@Module({ providers: [PaymentsService, CheckoutSimulator] })
export class PaymentsModule {
  static register(hookrail: HookrailOptions, workspace: string): DynamicModule {
    return {
      module: PaymentsModule,
      imports: [HookrailModule.forRoot({ clientId: 'payments', ...hookrail })],
      providers: [{ provide: WORKSPACE, useValue: workspace }],
    };
  }
}
