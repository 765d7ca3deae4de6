import { z } from 'zod';
import { actorTypes } from '#database/entities/audit-entry.entity.js';
import { workspaceIdSchema } from '#domain/names.js';
import { pageQuerySchema } from '../http/paging.js';
import { idSchema, periodFields, timeSchema } from '../http/schemas.js';

export const auditQuerySchema = pageQuerySchema(z.int()).extend({
  workspace: workspaceIdSchema.optional(),
  actor: idSchema.optional().describe('The id of a key or a session, or `root`.'),
  ...periodFields,
});
export type AuditQuery = z.output<typeof auditQuerySchema>;

export const auditEntrySchema = z
  .object({
    id: z.string(),
    createdAt: timeSchema,
    actor: z.object({
      type: z.enum(actorTypes),
      id: z.string(),
      name: z.string().nullable().describe("An operator key's name."),
    }),
    operation: z.string().describe("The route's `operationId`."),
    workspace: z.string().nullable(),
    targets: z.array(z.string()).describe('The ids in the path, and then the id of what was created.'),
    fields: z.array(z.string()).describe('The names of the fields that the call set.'),
    confirmed: z
      .boolean()
      .describe('False while the call runs, or if a fault ended it: the change may have been made or not.'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.output<typeof auditEntrySchema>;
