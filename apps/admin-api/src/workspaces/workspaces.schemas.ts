import { z } from 'zod';
import { locales } from '#database/entities/workspace.entity.js';
import { definitionNameSchema, storableText, workspaceIdSchema } from '#domain/names.js';
import { DEFAULT_POLICY } from '#domain/policy.js';
import { workspaceStatuses } from '#domain/states.js';
import { pageQuerySchema } from '../http/paging.js';
import { bodyOf, timestampFields } from '../http/schemas.js';

const WORD = "[\\w!#$%&'*+/=?^`{|}~-]+";
const LABEL = '[a-zA-Z\\d](?:[a-zA-Z\\d-]{0,61}[a-zA-Z\\d])?';
/** Zod's default refuses `ops@intranet`, and its HTML pattern accepts `.ops@…`, which SMTP does not. */
const EMAIL = new RegExp(`^${WORD}(?:\\.${WORD})*@${LABEL}(?:\\.${LABEL})*$`);

const memberSchema = z.strictObject({
  email: z
    .email({ pattern: EMAIL, error: 'must be an e-mail address' })
    .max(254)
    .refine((address) => address.indexOf('@') <= 64, 'must have at most 64 characters before the @'),
  // Roles are the operator's own. Only OWNER and ADMIN mean something to Hookrail.
  role: z
    .string()
    .regex(/^[\w-]{1,40}$/, 'must be a word such as OWNER, ADMIN or MEMBER')
    .toUpperCase(),
});

export const workspaceFields = {
  name: storableText.trim().min(1).max(255),
  members: z.array(memberSchema).max(1000),
  status: z.enum(workspaceStatuses),
  policy: definitionNameSchema,
  locale: z.enum(locales),
  endpointLimit: z.int().min(0).max(100_000),
};

export const workspaceResponseSchema = z
  .object({ id: z.string(), ...workspaceFields, ...timestampFields })
  .meta({ id: 'Workspace' });
export type WorkspaceResponse = z.output<typeof workspaceResponseSchema>;

export const putWorkspaceSchema = bodyOf(
  workspaceResponseSchema,
  z.strictObject({
    name: workspaceFields.name,
    members: workspaceFields.members.default([]),
    status: workspaceFields.status.default('ACTIVE'),
    policy: workspaceFields.policy.default(DEFAULT_POLICY),
    locale: workspaceFields.locale.default('en'),
    endpointLimit: workspaceFields.endpointLimit.default(10),
  }),
);
export type WorkspaceFields = z.output<typeof putWorkspaceSchema>;

export const patchWorkspaceSchema = bodyOf(
  workspaceResponseSchema,
  z.strictObject(workspaceFields).partial(),
);

export const workspaceQuerySchema = pageQuerySchema(workspaceIdSchema).extend({
  idPrefix: workspaceIdSchema.optional().describe('Only those whose id starts with this, in the same case.'),
});
export type WorkspaceQuery = z.output<typeof workspaceQuerySchema>;
