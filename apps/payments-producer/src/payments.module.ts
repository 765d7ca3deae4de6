import { Module, type DynamicModule } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { DataSource } from 'typeorm';
import { CreateHookrailOutbox, HookrailOutboxModule, type HookrailOptions } from '#producer/index.js';
import { CheckoutSimulator, WORKSPACE } from './checkout-simulator.js';
import { CreatePayments1798848000001 } from './create-payments.migration.js';
import { PaymentEntity } from './payment.entity.js';
import { PaymentsService } from './payments.service.js';

export interface PaymentsOptions {
  hookrail: HookrailOptions;
  /** The service's own database, not Hookrail's. */
  databaseUrl: string;
  workspace: string;
}

@Module({ providers: [PaymentsService, CheckoutSimulator] })
export class PaymentsModule {
  static register({ hookrail, databaseUrl, workspace }: PaymentsOptions): DynamicModule {
    return {
      module: PaymentsModule,
      imports: [
        TypeOrmModule.forRoot({
          type: 'postgres',
          url: databaseUrl,
          entities: [PaymentEntity],
          migrations: [CreateHookrailOutbox, CreatePayments1798848000001],
          migrationsRun: true,
        }),
        HookrailOutboxModule.forRootAsync({
          inject: [DataSource],
          useFactory: (dataSource: DataSource) => ({ clientId: 'payments', ...hookrail, dataSource }),
        }),
      ],
      providers: [{ provide: WORKSPACE, useValue: workspace }],
    };
  }
}
