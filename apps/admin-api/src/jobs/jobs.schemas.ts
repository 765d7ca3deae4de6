import { z } from 'zod';
import { jobCountsSchema, jobKinds, jobStatuses } from '#domain/jobs.js';
import { instantSchema } from '#domain/names.js';
import { endpointResponseSchema } from '../endpoints/endpoints.schemas.js';
import { timeSchema } from '../http/schemas.js';

const dryRunSchema = z.boolean().default(false).describe('Counts what would be done, and does none of it.');

export const spanSchema = z
  .strictObject({
    since: instantSchema
      .nullish()
      .describe("By arrival time. By default, all of the log; for a replay, the endpoint's creation."),
    until: instantSchema.nullish().describe('Not included. By default, now.'),
    dryRun: dryRunSchema,
  })
  .refine(({ since, until }) => (since ?? -Infinity) <= (until ?? Infinity), {
    path: ['since'],
    error: 'must not be after until',
  });
export type Span = z.output<typeof spanSchema>;

export const enableSchema = z
  .strictObject({
    catchUp: z.boolean().default(false).describe('Also recovers and replays all that was missed.'),
    dryRun: dryRunSchema,
  })
  .refine(({ catchUp, dryRun }) => catchUp || !dryRun, { path: ['dryRun'], error: 'needs catchUp' });
export type Enabling = z.output<typeof enableSchema>;

export const jobResponseSchema = z
  .object({
    id: z.string(),
    endpointId: z.string(),
    kind: z.enum(jobKinds),
    dryRun: z.boolean(),
    status: z
      .enum(jobStatuses)
      .describe('SUCCEEDED means that all of it is queued. The log has the outcomes.'),
    error: z.string().nullable(),
    since: timeSchema,
    until: timeSchema,
    progress: z.number().describe('From 0 to 1.'),
    counts: jobCountsSchema,
    createdAt: timeSchema,
    finishedAt: timeSchema.nullable(),
  })
  .meta({ id: 'Job' });
export type JobResponse = z.output<typeof jobResponseSchema>;

export const enabledSchema = endpointResponseSchema
  .extend({ job: jobResponseSchema.optional().describe('With catchUp.') })
  .meta({ id: 'EnabledEndpoint' });
export type Enabled = z.output<typeof enabledSchema>;
