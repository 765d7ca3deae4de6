import { createHmac, hash, randomUUID } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import type { Claim } from '#database/statements/idempotent-calls.js';
import { newId } from '#domain/ids.js';
import { eventIdSchema } from '#domain/names.js';
import type { AccessLevel } from '../auth/access.js';
import { workspaceActedIn } from '../auth/workspace-acted-in.js';
import { bodyBytes } from '../http/body-bytes.js';
import { Problem } from '../problems/problem.js';

export const IDEMPOTENCY_HEADER = 'Idempotency-Key';
export const REPLAYED_HEADER = 'Idempotent-Replayed';

/** An event's id is an idempotency key too, so one can serve as the other. */
export const idempotencyKeySchema = eventIdSchema;

/** What an admitted request would hold its key by. */
export function toClaim(request: FastifyRequest, access: AccessLevel): Claim {
  const { data: key, error } = idempotencyKeySchema.safeParse(request.headers['idempotency-key']);
  if (error) throw Problem.inField(IDEMPOTENCY_HEADER, error.issues[0]!.message);
  const caller = request.caller!;
  const workspaceId = workspaceActedIn(request, access);
  return {
    id: hash('sha256', JSON.stringify([caller.id, workspaceId, key]), 'base64url'),
    token: randomUUID(),
    // Keyed by what is not stored, since a body may hold a password that could be guessed.
    requestDigest: createHmac('sha256', key)
      .update(`${request.url}\n`)
      .update(bodyBytes(request))
      .digest('base64url'),
    seed: newId('evt'),
    workspaceId,
  };
}
