import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { dataSourceOptions } from '#database/data-source.js';
import { Database } from '#database/database.js';
import { entities } from '#database/entities/index.js';
import { Keyring } from '#domain/keyring.js';
import { Cluster } from '#kafka/cluster.js';
import type { Settings } from '#runtime/settings.js';
import { ApiKeysController } from './api-keys/api-keys.controller.js';
import { ApiKeysService } from './api-keys/api-keys.service.js';
import { AuditLog } from './audit/audit-log.js';
import { AuditController } from './audit/audit.controller.js';
import { AuditGuard } from './audit/audit.guard.js';
import { AccessGuard } from './auth/access.guard.js';
import { Authenticator } from './auth/authenticator.js';
import { RateLimit } from './auth/rate-limit.js';
import { WorkspaceKeys } from './auth/workspace-keys.js';
import { DeliveriesController } from './deliveries/deliveries.controller.js';
import { DeliveriesService } from './deliveries/deliveries.service.js';
import { ManualDeliveriesService } from './deliveries/manual-deliveries.service.js';
import { EndpointChangesService } from './endpoints/endpoint-changes.service.js';
import { EndpointRules } from './endpoints/endpoint-rules.js';
import { EndpointsController } from './endpoints/endpoints.controller.js';
import { EndpointsService } from './endpoints/endpoints.service.js';
import { EventErasingService } from './event-log/event-erasing.service.js';
import { EventLogController } from './event-log/event-log.controller.js';
import { EventLogService } from './event-log/event-log.service.js';
import { CatalogCache } from './event-types/catalog-cache.js';
import { EventTypesController } from './event-types/event-types.controller.js';
import { EventTypesService } from './event-types/event-types.service.js';
import { EventsController } from './events/events.controller.js';
import { EventsService } from './events/events.service.js';
import { ValidationPipe } from './http/validation.pipe.js';
import { EarlierAnswerFilter } from './idempotency/earlier-answer.js';
import { IdempotencyGuard } from './idempotency/idempotency.guard.js';
import { IdempotentCalls } from './idempotency/idempotent-calls.js';
import { JobsController } from './jobs/jobs.controller.js';
import { JobsService } from './jobs/jobs.service.js';
import { MeController } from './me/me.controller.js';
import { OperatorKeyCache } from './operator-keys/operator-key-cache.js';
import { OperatorKeysController } from './operator-keys/operator-keys.controller.js';
import { OperatorKeysService } from './operator-keys/operator-keys.service.js';
import { OverviewController } from './overview/overview.controller.js';
import { OverviewService } from './overview/overview.service.js';
import { PoliciesController } from './policies/policies.controller.js';
import { PoliciesService } from './policies/policies.service.js';
import { PortalSessionsController } from './portal-sessions/portal-sessions.controller.js';
import { PortalSessionsService } from './portal-sessions/portal-sessions.service.js';
import { PortalAddress } from './portal/portal-address.js';
import { ProblemFilter } from './problems/problem.filter.js';
import { RejectedEventsController } from './rejected-events/rejected-events.controller.js';
import { RejectedEventsService } from './rejected-events/rejected-events.service.js';
import { SignatureProfilesController } from './signature-profiles/signature-profiles.controller.js';
import { SignatureProfilesService } from './signature-profiles/signature-profiles.service.js';
import { SendingController } from './sending/sending.controller.js';
import { SourceTopics } from './sources/source-topics.js';
import { SourcesController } from './sources/sources.controller.js';
import { SourcesService } from './sources/sources.service.js';
import { StatsController } from './stats/stats.controller.js';
import { StatsService } from './stats/stats.service.js';
import { BodyRetention } from './storage/body-retention.js';
import { DatabaseConnection } from './storage/database-connection.js';
import { EventsTopic } from './storage/events-topic.js';
import { OutageGuard } from './storage/outage.guard.js';
import { Pointers } from './storage/pointers.js';
import { WorkspacesController } from './workspaces/workspaces.controller.js';
import { WorkspacesService } from './workspaces/workspaces.service.js';

@Module({
  controllers: [
    ApiKeysController,
    AuditController,
    DeliveriesController,
    EndpointsController,
    EventLogController,
    EventTypesController,
    EventsController,
    JobsController,
    MeController,
    OperatorKeysController,
    OverviewController,
    PoliciesController,
    PortalSessionsController,
    RejectedEventsController,
    SignatureProfilesController,
    SendingController,
    SourcesController,
    StatsController,
    WorkspacesController,
  ],
  providers: [
    // Guards run in this order, and filters are tried from the last.
    { provide: APP_GUARD, useClass: OutageGuard },
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_GUARD, useClass: IdempotencyGuard },
    { provide: APP_GUARD, useClass: AuditGuard },
    { provide: APP_PIPE, useClass: ValidationPipe },
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_FILTER, useClass: EarlierAnswerFilter },
    ApiKeysService,
    AuditLog,
    Authenticator,
    BodyRetention,
    CatalogCache,
    DatabaseConnection,
    DeliveriesService,
    EndpointChangesService,
    EndpointRules,
    EndpointsService,
    EventErasingService,
    EventLogService,
    EventTypesService,
    EventsService,
    EventsTopic,
    IdempotentCalls,
    JobsService,
    ManualDeliveriesService,
    OperatorKeyCache,
    OperatorKeysService,
    OverviewService,
    Pointers,
    PoliciesService,
    PortalAddress,
    PortalSessionsService,
    RateLimit,
    RejectedEventsService,
    SignatureProfilesService,
    SourceTopics,
    SourcesService,
    StatsService,
    WorkspaceKeys,
    WorkspacesService,
  ],
})
export class AdminApiModule {
  static forRoot(settings: Settings): DynamicModule {
    return {
      module: AdminApiModule,
      imports: [
        // `DatabaseConnection` connects, so that the API can listen while the database is away.
        TypeOrmModule.forRoot({ ...dataSourceOptions(settings.DATABASE_URL), manualInitialization: true }),
        TypeOrmModule.forFeature(entities),
      ],
      providers: [
        { provide: Database, useFactory: () => new Database(settings.DATABASE_URL) },
        { provide: Cluster, useFactory: () => Cluster.fromSettings(settings) },
        { provide: Keyring, useFactory: () => new Keyring(settings.HOOKRAIL_ENCRYPTION_KEY) },
      ],
    };
  }
}
