import type { EntityManager } from 'typeorm';

// Triggers pass a change of a workspace, policy or profile on to its endpoints. Locking those first, by their
// health rows and in order as dispatchers do, rules out a deadlock.
const lockWhere = (condition: string) => `
  select from hookrail.endpoint_health health
  join hookrail.endpoints endpoint on endpoint.id = health.endpoint_id
  join hookrail.workspaces workspace on workspace.id = endpoint.workspace_id
  where endpoint.deleted_at is null and ${condition}
  order by health.endpoint_id for no key update of health`;

export async function lockEndpoint(
  transaction: EntityManager,
  workspaceId: string,
  id: string,
): Promise<void> {
  await transaction.query(lockWhere('workspace.id = $1 and endpoint.id = $2'), [workspaceId, id]);
}

export async function lockEndpointsOfWorkspace(transaction: EntityManager, id: string): Promise<void> {
  await transaction.query(lockWhere('workspace.id = $1'), [id]);
}

export async function lockEndpointsOfPolicy(transaction: EntityManager, name: string): Promise<void> {
  await transaction.query(lockWhere('coalesce(endpoint.policy, workspace.policy) = $1'), [name]);
}

export async function lockEndpointsOfProfile(transaction: EntityManager, name: string): Promise<void> {
  await transaction.query(lockWhere('endpoint.signature_profile = $1'), [name]);
}
