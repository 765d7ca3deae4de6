import { Module, type DynamicModule } from '@nestjs/common';
import { Database } from '#database/database.js';
import { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { Clock } from './clock.js';
import { HousekeepingModule } from './housekeeping/housekeeping.module.js';
import { LadderModule } from './ladder/ladder.module.js';
import { PointerPost } from './pointer-post.js';
import { PointerTopics } from './pointer-topics.js';
import type { Role } from './roles.js';
import { RouterModule } from './router/router.module.js';
import { SenderModule } from './sender/sender.module.js';

const moduleByRole = {
  router: RouterModule,
  sender: SenderModule,
  ladder: LadderModule,
  housekeeping: HousekeepingModule,
};

export interface Connections {
  database: Database;
  cluster: Cluster;
  publisher: Publisher;
}

@Module({})
export class DispatcherModule {
  static forRoles(roles: readonly Role[], { database, cluster, publisher }: Connections): DynamicModule {
    return {
      module: DispatcherModule,
      global: true,
      imports: roles.map((role) => moduleByRole[role]),
      providers: [
        Clock,
        PointerPost,
        PointerTopics,
        { provide: Database, useValue: database },
        { provide: Cluster, useValue: cluster },
        { provide: Publisher, useValue: publisher },
      ],
      exports: [Clock, Database, Cluster, Publisher, PointerPost],
    };
  }
}
