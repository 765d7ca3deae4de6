import { z } from 'zod';
import { rejectionReasons } from '#domain/event.js';
import { instantSchema } from '#domain/names.js';
import { definitionNameSchema } from '#domain/names.js';
import { mappingSchema } from '#domain/sources/mapping.js';
import { wholeNumberSchema } from '#domain/whole-number.js';
import { pageQuerySchema } from '../http/paging.js';
import { bodyOf, timeSchema, timestampFields } from '../http/schemas.js';

const definitionSchema = z.strictObject({
  topic: z.string().regex(/^[\w.-]{1,249}$/, 'must be the name of a Kafka topic'),
  from: instantSchema.nullish().describe("Where to start. By default, at the topic's end."),
  ...mappingSchema.shape,
});
export type SourceDefinition = z.output<typeof definitionSchema>;

export const sourceResponseSchema = z
  .object({
    name: z.string(),
    topic: z.string(),
    from: timeSchema.nullable(),
    ...mappingSchema.shape,
    group: z.string().describe('Its consumer group.'),
    ...timestampFields,
  })
  .meta({ id: 'Source' });
export type SourceResponse = z.output<typeof sourceResponseSchema>;

export const putSourceSchema = bodyOf(sourceResponseSchema, definitionSchema);

export const sourceQuerySchema = pageQuerySchema(definitionNameSchema);
export type SourceQuery = z.output<typeof sourceQuerySchema>;

export const dryRunSchema = bodyOf(sourceResponseSchema, definitionSchema.partial());

export const dryRunQuerySchema = z.object({ limit: wholeNumberSchema(1, 50).default(10) });

const readingSchema = z.object({
  partition: z.int(),
  offset: z.int(),
  result: z.enum(['accepted', 'ignored', 'rejected']),
  id: z.string().nullable(),
  workspace: z.string().nullable(),
  type: z.string().nullable(),
  occurredAt: timeSchema.optional(),
  orderingKey: z.string().optional(),
  data: z.string().optional().describe('The JSON text that would be sent.'),
  reason: z.enum(rejectionReasons).optional(),
  message: z.string().optional(),
});
export type Reading = z.output<typeof readingSchema>;

export const dryRunResponseSchema = z
  .object({ records: z.array(readingSchema) })
  .meta({ id: 'SourceDryRun' });
