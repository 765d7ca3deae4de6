import type { Queryable } from '../database.js';

/** One request's hold on an `Idempotency-Key`. */
export interface Claim {
  id: string;
  token: string;
  requestDigest: string;
  workspaceId: string | undefined;
}

export interface IdempotentCall {
  requestDigest: string;
  answer: Buffer | null;
}

/** Null for a workspace that does not exist, or is being deleted. */
const existingWorkspace = (id: string) =>
  `(select id from hookrail.workspaces where id = ${id} for key share)`;
const fromNow = (ms: string) => `now() + ${ms} * interval '1 millisecond'`;

/** Takes a key that is new or has expired. */
export async function claimCall(database: Queryable, claim: Claim, forMs: number): Promise<boolean> {
  const { rowCount } = await database.query(
    `insert into hookrail.idempotent_calls as known (id, claim, request_digest, workspace_id, expires_at)
     values ($1, $2, $3, ${existingWorkspace('$4')}, ${fromNow('$5')})
     on conflict (id) do update set
       claim = excluded.claim, request_digest = excluded.request_digest, workspace_id = excluded.workspace_id,
       expires_at = excluded.expires_at, answer = null
     where known.expires_at <= now()`,
    [claim.id, claim.token, claim.requestDigest, claim.workspaceId, forMs],
  );
  return rowCount === 1;
}

export async function findCall(database: Queryable, id: string): Promise<IdempotentCall | undefined> {
  const { rows } = await database.query<IdempotentCall>(
    'select request_digest as "requestDigest", answer from hookrail.idempotent_calls where id = $1',
    [id],
  );
  return rows[0];
}

export async function storeAnswer(
  database: Queryable,
  claim: Claim,
  answer: Buffer,
  forMs: number,
): Promise<void> {
  await database.query(
    `update hookrail.idempotent_calls
     set answer = $3, workspace_id = ${existingWorkspace('$4')}, expires_at = ${fromNow('$5')}
     where id = $1 and claim = $2`,
    [claim.id, claim.token, answer, claim.workspaceId, forMs],
  );
}

export async function releaseCall(database: Queryable, { id, token }: Claim): Promise<void> {
  await database.query('delete from hookrail.idempotent_calls where id = $1 and claim = $2', [id, token]);
}

/** Returns how many it deleted. */
export async function purgeExpiredCalls(database: Queryable, most: number): Promise<number> {
  const { rowCount } = await database.query(
    `delete from hookrail.idempotent_calls where id = any(array(
       select id from hookrail.idempotent_calls where expires_at <= now()
       order by expires_at limit $1 for update skip locked))`,
    [most],
  );
  return rowCount ?? 0;
}
