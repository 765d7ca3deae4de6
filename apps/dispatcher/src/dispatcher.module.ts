import { Module, type DynamicModule } from '@nestjs/common';
import { Database } from '#database/database.js';
import { Cluster } from '#kafka/cluster.js';
import { DuePointers } from '#kafka/due-pointers.js';
import { Publisher } from '#kafka/publisher.js';
import { BodyHandover } from './body-handover.js';
import { Clock } from './clock.js';
import { HousekeepingModule } from './housekeeping/housekeeping.module.js';
import { LadderModule } from './ladder/ladder.module.js';
import { PointerTopics } from './pointer-topics.js';
import { RightOfWay } from './right-of-way.js';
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
        BodyHandover,
        Clock,
        PointerTopics,
        RightOfWay,
        { provide: Database, useValue: database },
        { provide: Cluster, useValue: cluster },
        { provide: Publisher, useValue: publisher },
        { provide: DuePointers, useValue: new DuePointers(publisher, cluster.topics) },
      ],
      exports: [BodyHandover, Clock, RightOfWay, Database, Cluster, Publisher, DuePointers],
    };
  }
}
