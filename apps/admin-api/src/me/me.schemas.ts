import { z } from 'zod';
import { scopesSchema } from '../api-keys/api-keys.schemas.js';
import { timeSchema } from '../http/schemas.js';
import { workspaceResponseSchema } from '../workspaces/workspaces.schemas.js';

export const meSchema = z
  .object({
    isOperator: z.boolean(),
    scopes: scopesSchema,
    expiresAt: timeSchema.nullable().describe('When a portal session ends. Keys do not expire.'),
    workspace: workspaceResponseSchema
      .pick({ id: true, name: true, locale: true, status: true, endpointLimit: true })
      .nullable()
      .describe('Null for an operator who names none.'),
  })
  .meta({ id: 'Me' });
export type Me = z.output<typeof meSchema>;
