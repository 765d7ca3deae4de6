import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { PolicyEntity } from '#database/entities/policy.entity.js';
import { builtInPolicies, type PolicyDefinition } from '#domain/policy.js';
import { newestFirst, toPage, type Page } from '../http/paging.js';
import { Problem } from '../problems/problem.js';
import { lockEndpointsOfPolicy } from '../storage/endpoint-locks.js';
import type { PolicyQuery, PolicyResponse } from './policies.schemas.js';

/** They have no creation time, so they come last in a list, by falling name like any other tie. */
const builtIns: PolicyResponse[] = [...builtInPolicies]
  .map(([name, definition]) => ({ name, builtIn: true, ...definition, createdAt: null, updatedAt: null }))
  .sort((a, b) => (a.name < b.name ? 1 : -1));

@Injectable()
export class PoliciesService {
  constructor(@InjectRepository(PolicyEntity) private readonly policies: Repository<PolicyEntity>) {}

  async put(name: string, definition: PolicyDefinition): Promise<PolicyResponse> {
    if (builtInPolicies.has(name)) {
      throw new Problem('POLICY_BUILT_IN', `The policy ${name} is built in; put yours under another name`);
    }
    await this.policies.manager.transaction(async (transaction) => {
      await lockEndpointsOfPolicy(transaction, name);
      await transaction.upsert(
        PolicyEntity,
        { name, definition },
        { conflictPaths: ['name'], skipUpdateIfNoValuesChanged: true },
      );
    });
    return this.get(name);
  }

  async get(name: string): Promise<PolicyResponse> {
    const policy = await this.find(name);
    if (!policy) throw new Problem('POLICY_NOT_FOUND', 'There is no such policy');
    return policy;
  }

  async list({ limit, cursor }: PolicyQuery): Promise<Page<PolicyResponse>> {
    const stored = await newestFirst(this.policies.createQueryBuilder('policy'), 'name', { limit, cursor });
    const remaining = builtIns.filter(({ name }) => !cursor || cursor[0] > 0 || name < cursor[1]);
    return toPage([...stored.data.map(toResponse), ...remaining], limit, ({ createdAt, name }) => [
      createdAt ? Date.parse(createdAt) : 0,
      name,
    ]);
  }

  /** Checks the `policy` field of another resource. */
  async checkReference(name: string): Promise<void> {
    if (!(await this.find(name))) throw Problem.inField('policy', 'must be the name of a policy that exists');
  }

  private async find(name: string): Promise<PolicyResponse | undefined> {
    if (builtInPolicies.has(name)) return builtIns.find((policy) => policy.name === name);
    const stored = await this.policies.findOneBy({ name });
    return stored ? toResponse(stored) : undefined;
  }
}

function toResponse({ name, definition, createdAt, updatedAt }: PolicyEntity): PolicyResponse {
  return {
    name,
    builtIn: false,
    ...definition,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  };
}
