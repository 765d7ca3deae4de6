import { z } from 'zod';
import { eventFieldsSchema } from '#domain/event.js';

export const MOST_EVENTS = 1000;

/** For the API's description. `readEvent` checks each event by the same fields, and keeps its bytes. */
export const publishRequestSchema = z.union([eventFieldsSchema, z.array(eventFieldsSchema).max(MOST_EVENTS)]);

export const publishedSchema = z
  .object({
    id: z.string().optional().describe('Present when one event was given, not an array.'),
    ids: z.array(z.string()),
  })
  .meta({ id: 'Published' });
export type Published = z.output<typeof publishedSchema>;
