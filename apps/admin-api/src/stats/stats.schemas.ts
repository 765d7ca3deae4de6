import { z } from 'zod';
import { queryTimeSchema, timeSchema } from '../http/schemas.js';

export const statsQuerySchema = z
  .object({
    since: queryTimeSchema.optional().describe('By default, 24 hours before the end; at most 31 days.'),
    until: queryTimeSchema.optional().describe('Not included. By default, now.'),
  })
  .refine(({ since, until }) => !since || !until || since <= until, {
    path: ['since'],
    error: 'must not be after until',
  });
export type StatsQuery = z.output<typeof statsQuerySchema>;

export const outcomesSchema = z.object({
  succeeded: z.int().describe('Attempts that succeeded.'),
  failed: z.int().describe('Attempts that failed.'),
  exhausted: z.int().describe('Deliveries that ran out of attempts.'),
  durationMs: z
    .object({ mean: z.int(), p50: z.int(), p95: z.int(), max: z.int() })
    .nullable()
    .describe('Of all attempts. The percentiles are estimates.'),
});
export type Outcomes = z.output<typeof outcomesSchema>;

export const statsResponseSchema = z
  .object({
    backlog: z.object({
      pending: z.int(),
      sending: z.int(),
      retrying: z.int(),
      isCapped: z.boolean().describe('Counting stopped early, so the counts are lower bounds.'),
      oldestCreatedAt: timeSchema.nullable().describe('The arrival of the oldest unfinished delivery.'),
    }),
    since: timeSchema,
    until: timeSchema,
    total: outcomesSchema,
    hours: z.array(z.object({ hour: timeSchema, ...outcomesSchema.shape })).describe('Oldest first.'),
  })
  .meta({ id: 'EndpointStats' });
export type StatsResponse = z.output<typeof statsResponseSchema>;
