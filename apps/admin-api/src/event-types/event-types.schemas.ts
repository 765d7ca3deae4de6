import { z } from 'zod';
import { eventTypeSchema } from '#domain/names.js';
import { pageQuerySchema } from '../http/paging.js';
import { bodyOf, descriptionSchema, timestampFields } from '../http/schemas.js';

const jsonSchemaSchema = z
  .union([z.record(z.string(), z.unknown()), z.boolean()], 'must be a JSON Schema')
  .nullable();

export const eventTypeResponseSchema = z
  .object({
    name: z.string(),
    description: z.string(),
    example: z.unknown(),
    schema: jsonSchemaSchema,
    ...timestampFields,
  })
  .meta({ id: 'EventType' });

export const putEventTypeSchema = bodyOf(
  eventTypeResponseSchema,
  z.strictObject({
    description: descriptionSchema.prefault(''),
    example: z.unknown().optional(),
    schema: jsonSchemaSchema.optional(),
  }),
);
export type PutEventType = z.output<typeof putEventTypeSchema>;

export const eventTypeQuerySchema = pageQuerySchema(eventTypeSchema);
export type EventTypeQuery = z.output<typeof eventTypeQuerySchema>;
