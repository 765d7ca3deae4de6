import type { EntityManager } from 'typeorm';
import type { Credentials } from '#domain/credentials.js';
import type { Keyring } from '#domain/keyring.js';
import { clashingName } from '../endpoints/custom-headers.js';
import { Problem } from '../problems/problem.js';

const PAGE_SIZE = 500;

/** Refuses a header that one of a profile's endpoints has among its own. Their names are encrypted too. */
export async function checkEndpointsLack(
  header: string,
  profile: string,
  transaction: EntityManager,
  keyring: Keyring,
): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const endpoints: { id: string; workspace: string; credentials: Buffer }[] = await transaction.query(
      `select id, workspace_id as workspace, credentials from hookrail.endpoints
       where signature_profile = $1 and id > $2 order by id limit ${PAGE_SIZE}`,
      [profile, after],
    );
    for (const { id, workspace, credentials } of endpoints) {
      if (!clashingName(keyring.open<Credentials>(credentials, id).headers, header)) continue;
      const fault = `is a custom header of the endpoint ${id} in the workspace ${workspace}`;
      throw Problem.inField('header', fault, 'SIGNATURE_PROFILE_IN_USE');
    }
    after = endpoints.at(-1)?.id;
  }
}
