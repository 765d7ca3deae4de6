import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository, type EntityManager } from 'typeorm';
import { WorkspaceEntity } from '#database/entities/workspace.entity.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import { PoliciesService } from '../policies/policies.service.js';
import { Problem } from '../problems/problem.js';
import { lockEndpointsOfWorkspace } from '../storage/endpoint-locks.js';
import type { WorkspaceFields, WorkspaceQuery, WorkspaceResponse } from './workspaces.schemas.js';

@Injectable()
export class WorkspacesService {
  constructor(
    @InjectRepository(WorkspaceEntity) private readonly workspaces: Repository<WorkspaceEntity>,
    private readonly policies: PoliciesService,
  ) {}

  async put(id: string, fields: WorkspaceFields): Promise<WorkspaceResponse> {
    await this.policies.checkReference(fields.policy);
    return this.workspaces.manager.transaction(async (transaction) => {
      await transaction
        .createQueryBuilder()
        .insert()
        .into(WorkspaceEntity)
        .values({ id, ...fields })
        .orIgnore()
        .execute();
      // The id of a deleted workspace is free again.
      await transaction.restore(WorkspaceEntity, { id });
      return this.change(transaction, id, fields);
    });
  }

  async patch(id: string, changes: Partial<WorkspaceFields>): Promise<WorkspaceResponse> {
    if (changes.policy) await this.policies.checkReference(changes.policy);
    return this.workspaces.manager.transaction((transaction) => this.change(transaction, id, changes));
  }

  async get(id: string): Promise<WorkspaceResponse> {
    return toResponse(found(await this.workspaces.findOneBy({ id })));
  }

  async list(query: WorkspaceQuery): Promise<Page<WorkspaceResponse>> {
    return mapPage(
      await newestFirst(this.workspaces.createQueryBuilder('workspace'), 'id', query),
      toResponse,
    );
  }

  /** Until the transaction ends, the workspace neither changes nor gains an endpoint elsewhere. */
  async lock(transaction: EntityManager, id: string): Promise<WorkspaceEntity> {
    return found(
      await transaction.findOne(WorkspaceEntity, { where: { id }, lock: { mode: 'for_no_key_update' } }),
    );
  }

  private async change(
    transaction: EntityManager,
    id: string,
    changes: Partial<WorkspaceFields>,
  ): Promise<WorkspaceResponse> {
    const before = toResponse(await this.lock(transaction, id));
    if (isDeepStrictEqual(before, { ...before, ...changes })) return before;
    await lockEndpointsOfWorkspace(transaction, id);
    await transaction.update(WorkspaceEntity, { id }, changes);
    return toResponse(await transaction.findOneByOrFail(WorkspaceEntity, { id }));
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
