import type { Queryable } from '../database.js';

/** One request's hold on an `Idempotency-Key`. */
export interface Claim {
  id: string;
  token: string;
  requestDigest: string;
  seed: string;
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

/** Takes a key that is new, has expired or was left without an answer. Returns the seed of the request's first try. */
export async function claimCall(
  database: Queryable,
  claim: Claim,
  { heldMs, lifeMs }: { heldMs: number; lifeMs: number },
): Promise<string | undefined> {
  const { rows } = await database.query<{ seed: string }>(
    `insert into hookrail.idempotent_calls as known
       (id, claim, request_digest, seed, workspace_id, held_until, expires_at)
     values ($1, $2, $3, $4, ${existingWorkspace('$5')}, ${fromNow('$6')}, ${fromNow('$7')})
     on conflict (id) do update set
       claim = excluded.claim, request_digest = excluded.request_digest, workspace_id = excluded.workspace_id,
       held_until = excluded.held_until, expires_at = excluded.expires_at, answer = null,
       seed = case when known.expires_at > now() and known.request_digest = excluded.request_digest
         then known.seed else excluded.seed end
     where known.expires_at <= now() or (known.answer is null and known.held_until <= now())
     returning seed`,
    [claim.id, claim.token, claim.requestDigest, claim.seed, claim.workspaceId, heldMs, lifeMs],
  );
  return rows[0]?.seed;
}

export async function findCall(database: Queryable, id: string): Promise<IdempotentCall | undefined> {
  const { rows } = await database.query<IdempotentCall>(
    'select request_digest as "requestDigest", answer from hookrail.idempotent_calls where id = $1',
    [id],
  );
  return rows[0];
}

/** Answers false if another request has taken the key since. */
export async function storeAnswer(database: Queryable, claim: Claim, answer: Buffer): Promise<boolean> {
  const { rowCount } = await database.query(
    'update hookrail.idempotent_calls set answer = $3 where id = $1 and claim = $2',
    [claim.id, claim.token, answer],
  );
  return rowCount === 1;
}

/** An answer stays: a request can fail after its work has committed. */
export async function releaseCall(database: Queryable, { id, token }: Claim): Promise<void> {
  await database.query(
    `update hookrail.idempotent_calls set held_until = '-infinity' where id = $1 and claim = $2`,
    [id, token],
  );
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
