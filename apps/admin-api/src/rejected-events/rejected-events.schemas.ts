import { z } from 'zod';
import { rejectionReasons } from '#domain/event.js';
import { eventIdSchema, workspaceIdSchema } from '#domain/names.js';
import { pageQuerySchema } from '../http/paging.js';
import { anyCaseOf, timeSchema } from '../http/schemas.js';

export const rejectedEventQuerySchema = pageQuerySchema(z.int()).extend({
  workspace: workspaceIdSchema.optional(),
  eventId: eventIdSchema.optional(),
  reason: anyCaseOf(rejectionReasons).optional(),
});
export type RejectedEventQuery = z.output<typeof rejectedEventQuerySchema>;

export const rejectedEventResponseSchema = z
  .object({
    id: z.string(),
    reason: z.enum(rejectionReasons),
    message: z.string(),
    workspace: z.string().nullable(),
    eventId: z.string().nullable(),
    type: z.string().nullable(),
    source: z.string().nullable().describe('The source that read it, if any.'),
    topic: z.string(),
    partition: z.int(),
    offset: z.int(),
    body: z.string().nullable().describe('The record as UTF-8 text. A list shows only its start.'),
    truncated: z.boolean().describe('Whether the record was too large to keep whole.'),
    createdAt: timeSchema,
    replayedAt: timeSchema.nullable(),
  })
  .meta({ id: 'RejectedEvent' });
export type RejectedEventResponse = z.output<typeof rejectedEventResponseSchema>;
