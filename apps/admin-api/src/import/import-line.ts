import { z } from 'zod';
import { workspaceIdSchema } from '#domain/names.js';
import { createdEndpointSchema, newEndpointSchema } from '../endpoints/endpoints.schemas.js';
import { checked } from '../http/validation.pipe.js';
import { Problem } from '../problems/problem.js';
import { workspaceFields } from '../workspaces/workspaces.schemas.js';

/** Where an endpoint has a field of the same name, the workspace's is prefixed. */
const workspacePartSchema = z.object({
  workspace: workspaceIdSchema,
  workspaceName: workspaceFields.name.optional(),
  workspaceStatus: workspaceFields.status.optional(),
  workspacePolicy: workspaceFields.policy.optional(),
  members: workspaceFields.members.optional(),
  locale: workspaceFields.locale.optional(),
  endpointLimit: workspaceFields.endpointLimit.optional(),
});

/** An endpoint's read-only fields are among them, and are ignored as the API ignores them. */
export const lineFields = Object.keys({ ...workspacePartSchema.shape, ...createdEndpointSchema.shape });

/** Takes a line apart into a workspace and, if it has any other field, an endpoint. */
export function parseLine(line: unknown) {
  // Database exports write null for what is not set.
  const given = Object.entries(checked(z.looseObject({}), line, 'the line')).filter(
    ([, value]) => value !== null,
  );
  const part = checked(workspacePartSchema, Object.fromEntries(given), 'the line');
  const { workspace: workspaceId, workspaceName, workspaceStatus, workspacePolicy, ...others } = part;
  const workspace = { name: workspaceName, status: workspaceStatus, policy: workspacePolicy, ...others };

  const rest = given.filter(([field]) => !Object.hasOwn(workspacePartSchema.shape, field));
  if (rest.length === 0) return { workspaceId, workspace };
  const endpoint = checked(newEndpointSchema, Object.fromEntries(rest), 'the line');
  const { secret } = endpoint;
  // The API would make one up and show it, but here nobody would ever learn it.
  if (!secret) throw Problem.inField('secret', 'is required: give the one that the receiver verifies with');
  return { workspaceId, workspace, endpoint: { ...endpoint, secret } };
}
