import { z } from 'zod';

export const jobKinds = ['recover', 'replay', 'catchUp'] as const;
export type JobKind = (typeof jobKinds)[number];

export const jobStatuses = ['RUNNING', 'SUCCEEDED', 'CANCELLED', 'FAILED'] as const;
export type JobStatus = (typeof jobStatuses)[number];

export const jobCountsSchema = z.object({
  recovered: z.int().describe('Failed or cancelled deliveries that were resent.'),
  replayed: z.int().describe('Events that got their first delivery to the endpoint.'),
  broughtForward: z.int().describe('Waiting retries that were made due.'),
  skippedBodyExpired: z.int(),
  skippedLimitReached: z.int().describe("Deliveries that have had their policy's maxResends."),
});
export type JobCounts = z.output<typeof jobCountsSchema>;

export const noCounts: JobCounts = {
  recovered: 0,
  replayed: 0,
  broughtForward: 0,
  skippedBodyExpired: 0,
  skippedLimitReached: 0,
};

/** How far a job has come: the last arrival that it dealt with, and how many rows that was of how many. */
export interface JobWalk {
  after: { createdAtMs: number; eventSeq: number };
  examined: number;
  total: number;
  /** The endpoint's, when the job began. A disabling raises it, and cancels what the job has queued. */
  epoch: number;
}
