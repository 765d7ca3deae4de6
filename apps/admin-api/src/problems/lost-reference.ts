import { Problem } from './problem.js';

export const unknownProfile = (): Problem =>
  Problem.inField('signatureProfile', 'must be the name of a profile that exists');

export const invalidKey = (): Problem =>
  new Problem('API_KEY_INVALID', 'The key is not valid, or its session has ended');

/** The foreign keys whose target is not locked between its check and the write. */
const problemByConstraint = new Map<unknown, () => Problem>([
  ['endpoints_signature_profile_fkey', unknownProfile],
  ['portal_sessions_operator_key_id_fkey', invalidKey],
]);

/** If a write failed because what it names was deleted meanwhile, the refusal that its check would now give. */
export const lostReference = (error: unknown): Problem | undefined =>
  problemByConstraint.get((error as { constraint?: string } | undefined)?.constraint)?.();
