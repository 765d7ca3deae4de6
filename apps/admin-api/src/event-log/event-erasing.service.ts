import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { EventEntity } from '#database/entities/event.entity.js';
import { eraseEvent, eraseRejectedCopies } from '#database/statements/erase-event.js';
import type { WorkspaceCaller } from '../auth/caller.js';
import { connectionOf } from '../storage/connection-of.js';
import { Pointers } from '../storage/pointers.js';
import { WorkspacesService } from '../workspaces/workspaces.service.js';
import { eventNotFound } from './event-log.service.js';

@Injectable()
export class EventErasingService {
  constructor(
    private readonly dataSource: DataSource,
    private readonly workspaces: WorkspacesService,
    private readonly pointers: Pointers,
  ) {}

  async erase({ workspaceId, isOperator }: WorkspaceCaller, id: string): Promise<void> {
    const heads = await this.dataSource.transaction(async (transaction) => {
      await this.workspaces.lock(transaction, workspaceId);
      const connection = await connectionOf(transaction);
      const event = await transaction.findOneBy(EventEntity, { workspaceId, id });
      // An event that was only ever rejected exists for the operator alone.
      if (!event && !isOperator) throw eventNotFound();
      const hasCopies = await eraseRejectedCopies(connection, workspaceId, id);
      if (!event && !hasCopies) throw eventNotFound();
      return event ? eraseEvent(connection, event) : [];
    });
    this.pointers.announce(heads);
  }
}
