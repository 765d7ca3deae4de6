import type { Queryable } from '../database.js';

/** SQL for the length of all pauses that have ended, which every endpoint's clock leaves out. */
export const PAUSED_MS = '(select paused_ms from hookrail.sending where id = 1)';

/** The same, but null while sending is paused. */
export const PAUSED_MS_IF_SENDING =
  '(select paused_ms from hookrail.sending where id = 1 and paused_since is null)';

export const IS_SENDING = `${PAUSED_MS_IF_SENDING} is not null`;

export async function readPausedSince(database: Queryable): Promise<Date | null> {
  const { rows } = await database.query<{ since: Date | null }>(
    'select paused_since as since from hookrail.sending',
  );
  return rows[0]!.since;
}

/** Returns since when sending is paused. Each pause adds to `paused_ms`, which is how senders notice its end. */
export async function setPaused(database: Queryable, isPaused: boolean): Promise<Date | null> {
  const change = isPaused
    ? 'paused_since = coalesce(paused_since, now())'
    : `paused_since = null, paused_ms = paused_ms + case
         when paused_since is null then 0 else greatest(1, extract(epoch from now() - paused_since) * 1000)
       end`;
  const { rows } = await database.query<{ since: Date | null }>(
    `update hookrail.sending set ${change} returning paused_since as since`,
  );
  return rows[0]!.since;
}
