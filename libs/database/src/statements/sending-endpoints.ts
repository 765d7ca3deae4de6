import type { StoredOptions } from '#domain/endpoint-options.js';
import type { PolicyDefinition } from '#domain/policy.js';
import type { SignatureProfile } from '#domain/signature-profile.js';
import type { Queryable } from '../database.js';
import { PAUSED_MS } from './sending-switch.js';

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
  profile: SignatureProfile | null;
}

const POLICY = 'coalesce(endpoint.policy, (select policy from hookrail.workspaces where id = workspace_id))';

/** SQL for the policy that holds for `endpoint`. */
export const POLICY_COLUMNS = `${POLICY} as policy,
  (select definition from hookrail.policies where name = ${POLICY}) as "policyDefinition"`;

/** What a sender needs to know. Any change to it, a pause's end too, raises the version, which each lease checks. */
export async function loadSendingEndpoints(database: Queryable, ids: string[]): Promise<SendingEndpoint[]> {
  const { rows } = await database.query<SendingEndpoint>({
    name: 'load-sending-endpoints',
    text: `
      select id, version + ${PAUSED_MS} as version, workspace_id as workspace, partition, url, credentials, options, held_ms + ${PAUSED_MS} as "heldMs",
        ${POLICY_COLUMNS},
        (select definition from hookrail.signature_profiles where name = signature_profile) as profile
      from hookrail.endpoints endpoint
      where id = any($1) and deleted_at is null`,
    values: [ids],
  });
  return rows;
}
