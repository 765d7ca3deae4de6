import { KEY_ID_BYTES } from '#domain/keyring.js';
import type { Queryable } from '../database.js';

/** One endpoint's credentials for each encryption key in use, and how many endpoints that key has sealed. */
export async function sampleCredentials(database: Queryable) {
  const { rows } = await database.query<{ id: string; credentials: Buffer; endpoints: number }>(
    `select id, credentials, endpoints
     from (
       select min(id) as id, count(*) as endpoints from hookrail.endpoints
       where deleted_at is null group by substring(credentials for ${KEY_ID_BYTES})
     ) samples join hookrail.endpoints using (id)`,
  );
  return rows;
}
