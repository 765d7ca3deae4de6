import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { AuditEntryEntity } from '#database/entities/audit-entry.entity.js';
import type { Caller } from '../auth/caller.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import type { AuditEntry, AuditQuery } from './audit.schemas.js';
import type { Change } from './change.js';
import { shownIn } from './shown-in.js';

@Injectable()
export class AuditLog {
  constructor(@InjectRepository(AuditEntryEntity) private readonly entries: Repository<AuditEntryEntity>) {}

  async begin({ type, id, name }: Caller, change: Change): Promise<AuditEntryEntity> {
    const actor = { actorType: type, actorId: id, actorName: name ?? null };
    const entry = this.entries.create({ ...actor, ...change, isConfirmed: false });
    await this.entries.insert(entry);
    return entry;
  }

  /** A refusal has changed nothing. After a fault that is not known, so the entry stays unconfirmed. */
  async settle(entry: AuditEntryEntity, status: number, answer: string | undefined): Promise<void> {
    const { seq } = entry;
    if (status >= 500) return;
    if (status >= 400) {
      await this.entries.delete({ seq });
      return;
    }
    const { id, workspace = null } = shownIn(answer);
    const targets = id && !entry.targets.includes(id) ? [...entry.targets, id] : entry.targets;
    await this.entries.update(
      { seq },
      { isConfirmed: true, targets, workspaceId: entry.workspaceId ?? workspace },
    );
  }

  async list({ workspace, actor, ...paging }: AuditQuery): Promise<Page<AuditEntry>> {
    const query = this.entries.createQueryBuilder('entry');
    if (workspace) query.andWhere({ workspaceId: workspace });
    if (actor) query.andWhere({ actorId: actor });
    return mapPage(await newestFirst(query, 'seq', paging), toResponse);
  }
}

const toResponse = (entry: AuditEntryEntity): AuditEntry => ({
  id: `aud_${entry.seq}`,
  createdAt: entry.createdAt.toISOString(),
  actor: { type: entry.actorType, id: entry.actorId, name: entry.actorName },
  operation: entry.operation,
  workspace: entry.workspaceId,
  targets: entry.targets,
  fields: entry.fields,
  confirmed: entry.isConfirmed,
});
