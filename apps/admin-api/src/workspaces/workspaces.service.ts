import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Between, Repository, type EntityManager } from 'typeorm';
import { Database } from '#database/database.js';
import { WorkspaceEntity } from '#database/entities/workspace.entity.js';
import { eraseWorkspace } from '#database/retention/erase-workspace.js';
import { DEFAULT_POLICY } from '#domain/policy.js';
import { reportFault } from '#runtime/log.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import { PoliciesService } from '../policies/policies.service.js';
import { Problem } from '../problems/problem.js';
import { lockEndpointsOfWorkspace } from '../storage/endpoint-locks.js';
import { Pointers } from '../storage/pointers.js';
import type { WorkspaceFields, WorkspaceQuery, WorkspaceResponse } from './workspaces.schemas.js';

/** How long a deletion's answer waits for the erasing. Housekeeping finishes a larger one. */
const ERASE_WITHIN_MS = 3000;

const TOMBSTONE = {
  name: '',
  members: [],
  status: 'ACTIVE' as const,
  policy: DEFAULT_POLICY,
  locale: 'en' as const,
  endpointLimit: 0,
};

@Injectable()
export class WorkspacesService {
  constructor(
    @InjectRepository(WorkspaceEntity) private readonly workspaces: Repository<WorkspaceEntity>,
    private readonly policies: PoliciesService,
    private readonly database: Database,
    private readonly pointers: Pointers,
  ) {}

  async put(id: string, fields: WorkspaceFields): Promise<WorkspaceResponse> {
    await this.policies.checkReference(fields.policy);
    return this.change(id, fields, async (transaction) => {
      await transaction
        .createQueryBuilder()
        .insert()
        .into(WorkspaceEntity)
        .values({ id, ...fields })
        .orIgnore()
        .execute();
      // The id of a deleted workspace is free again, once nothing of it is left.
      await transaction.restore(WorkspaceEntity, { id, isBeingErased: false });
      if (!(await transaction.existsBy(WorkspaceEntity, { id }))) {
        throw new Problem(
          'WORKSPACE_BEING_ERASED',
          'The deleted workspace with this id is still being erased',
        );
      }
    });
  }

  async patch(id: string, changes: Partial<WorkspaceFields>): Promise<WorkspaceResponse> {
    if (changes.policy) await this.policies.checkReference(changes.policy);
    return this.change(id, changes);
  }

  async delete(id: string): Promise<void> {
    await this.workspaces.manager.transaction(async (transaction) => {
      await this.lock(transaction, id);
      await lockEndpointsOfWorkspace(transaction, id);
      // An endpoint with no health row has no more outcomes recorded.
      await transaction.query(
        `with closed as (
           update hookrail.endpoints set deleted_at = coalesce(deleted_at, now()), credentials = ''
           where workspace_id = $1 returning id
         ) delete from hookrail.endpoint_health where endpoint_id in (select id from closed)`,
        [id],
      );
      // Its keys go with the row.
      await transaction.delete(WorkspaceEntity, { id });
      await transaction.insert(WorkspaceEntity, {
        id,
        ...TOMBSTONE,
        deletedAt: () => 'now()',
        isBeingErased: true,
      });
    });
    await eraseWorkspace(this.database, id, AbortSignal.timeout(ERASE_WITHIN_MS)).catch((error: unknown) =>
      reportFault('Cannot erase a workspace; housekeeping will', error),
    );
  }

  async get(id: string): Promise<WorkspaceResponse> {
    return toResponse(found(await this.workspaces.findOneBy({ id })));
  }

  async list({ idPrefix, ...paging }: WorkspaceQuery): Promise<Page<WorkspaceResponse>> {
    const query = this.workspaces.createQueryBuilder('workspace');
    // Ids are printable ASCII, all of which sorts before DEL.
    if (idPrefix) query.andWhere({ id: Between(idPrefix, `${idPrefix}\x7f`) });
    return mapPage(await newestFirst(query, 'id', paging), toResponse);
  }

  /** Until the transaction ends, the workspace neither changes nor gains an endpoint elsewhere. */
  async lock(transaction: EntityManager, id: string): Promise<WorkspaceEntity> {
    return found(
      await transaction.findOne(WorkspaceEntity, { where: { id }, lock: { mode: 'for_no_key_update' } }),
    );
  }

  private async change(
    id: string,
    changes: Partial<WorkspaceFields>,
    prepare?: (transaction: EntityManager) => Promise<void>,
  ): Promise<WorkspaceResponse> {
    const { manager } = this.workspaces;
    const { before, after } = await manager.transaction(async (transaction) => {
      await prepare?.(transaction);
      const before = toResponse(await this.lock(transaction, id));
      if (isDeepStrictEqual(before, { ...before, ...changes })) return { before, after: before };
      await lockEndpointsOfWorkspace(transaction, id);
      await transaction.update(WorkspaceEntity, { id }, changes);
      return { before, after: toResponse(await transaction.findOneByOrFail(WorkspaceEntity, { id })) };
    });
    if (before.status === 'SUSPENDED' && after.status === 'ACTIVE') await this.pointers.wake(manager, id);
    return after;
  }
}

function found(workspace: WorkspaceEntity | null): WorkspaceEntity {
  if (!workspace) throw new Problem('WORKSPACE_NOT_FOUND', 'There is no such workspace');
  return workspace;
}

function toResponse(workspace: WorkspaceEntity): WorkspaceResponse {
  return {
    id: workspace.id,
    name: workspace.name,
    members: workspace.members.map(({ email, role }) => ({ email, role })),
    status: workspace.status,
    policy: workspace.policy,
    locale: workspace.locale,
    endpointLimit: workspace.endpointLimit,
    createdAt: workspace.createdAt.toISOString(),
    updatedAt: workspace.updatedAt.toISOString(),
  };
}
