import type { StoredOptions } from '#domain/endpoint-options.js';
import type { PolicyDefinition } from '#domain/policy.js';
import type { Queryable } from '../database.js';

export interface SendingEndpoint {
  id: string;
  version: number;
  workspace: string;
  partition: number;
  url: string;
  credentials: Buffer;
  options: StoredOptions;
  heldMs: number;
  policy: string;
  policyDefinition: PolicyDefinition | null;
}

/** What a sender needs to know. Any change to it raises the version, which each lease checks. */
export async function loadSendingEndpoints(database: Queryable, ids: string[]): Promise<SendingEndpoint[]> {
  const { rows } = await database.query<SendingEndpoint>({
    name: 'load-sending-endpoints',
    text: `
      select id, version, workspace_id as workspace, partition, url, credentials, options, held_ms as "heldMs",
        chosen.policy, (select definition from hookrail.policies where name = chosen.policy) as "policyDefinition"
      from hookrail.endpoints endpoint, lateral (
        select coalesce(endpoint.policy, (select policy from hookrail.workspaces where id = workspace_id)) as policy
      ) chosen
      where id = any($1) and deleted_at is null`,
    values: [ids],
  });
  return rows;
}
