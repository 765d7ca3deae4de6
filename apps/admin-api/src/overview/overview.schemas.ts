import { z } from 'zod';
import { endpointStatuses } from '#domain/states.js';
import { wholeNumberSchema } from '#domain/whole-number.js';
import { limitSchema } from '../http/paging.js';
import { timeSchema } from '../http/schemas.js';
import { sendingSchema } from '../sending/sending.schemas.js';
import { outcomesSchema } from '../stats/stats.schemas.js';

export const overviewQuerySchema = z.object({
  span: z.enum(['15m', '1h', '24h']).default('1h').describe('How far back `total` and `series` go.'),
});
export type OverviewQuery = z.output<typeof overviewQuerySchema>;

const successRate = z.number().nullable().describe('The share of attempts that succeeded, from 0 to 1.');

const trafficSchema = z.object({
  ...outcomesSchema.omit({ durationMs: true }).shape,
  deliveriesPerSecond: z.number().describe('Attempts that succeeded.'),
  failuresPerSecond: z.number().describe('Attempts that failed.'),
  successRate,
  meanDurationMs: z.int().nullable(),
});
export type TrafficResponse = z.output<typeof trafficSchema>;

export const overviewResponseSchema = z
  .object({
    at: timeSchema.describe('When the traffic was read.'),
    now: trafficSchema.describe('The last 10 to 20 seconds.'),
    total: trafficSchema.describe('The whole span.'),
    stepSeconds: z.int(),
    series: z
      .array(z.object({ at: timeSchema, ...trafficSchema.shape }))
      .describe('Oldest first. The last step is still running.'),
    sending: sendingSchema,
    backlog: z.object({
      pending: z.int(),
      sending: z.int(),
      retrying: z.int(),
      oldestCreatedAt: timeSchema.nullable().describe('The arrival of the oldest unfinished delivery.'),
      isEstimate: z.boolean().describe('The backlog is large, and these come from a sample of it.'),
    }),
    lag: z
      .object({
        router: z.int().describe('Events that are not yet routed.'),
        sender: z.int().describe('Unread records, each pointing to up to 1,000 deliveries.'),
        ladder: z.array(z.object({ rung: z.string(), waiting: z.int() })).describe('Shortest rung first.'),
      })
      .nullable()
      .describe('Null while Kafka does not answer.'),
  })
  .meta({ id: 'Overview' });
export type OverviewResponse = z.output<typeof overviewResponseSchema>;

export const worstEndpointsQuerySchema = z.object({
  limit: limitSchema,
  hours: wholeNumberSchema(1, 24)
    .default(1)
    .describe('How many whole hours to look back, besides the present one.'),
});
export type WorstEndpointsQuery = z.output<typeof worstEndpointsQuerySchema>;

const worstEndpointSchema = z
  .object({
    id: z.string(),
    workspace: z.string(),
    workspaceName: z.string(),
    url: z.string().describe('Without credentials, and with its query masked.'),
    status: z.enum(endpointStatuses),
    failingSince: timeSchema.nullable(),
    successRate,
    ...outcomesSchema.shape,
  })
  .meta({ id: 'WorstEndpoint' });

export const worstEndpointsResponseSchema = z.object({
  since: timeSchema,
  data: z.array(worstEndpointSchema).describe('Most failed attempts first.'),
});
export type WorstEndpointsResponse = z.output<typeof worstEndpointsResponseSchema>;
