import type { Queryable } from '#database/database.js';
import { hasStaleDeliveries } from '#database/statements/cancellations.js';
import {
  hasDueDeliveries,
  noteCaughtUp,
  type JobProgress,
  type RunningJob,
} from '#database/statements/jobs.js';
import { bringForward, reopenDeliveries } from '#database/statements/reopening.js';
import type { Pointer } from '#domain/pointer.js';
import { CHUNK, beginWalk, readChunk } from './job-chunk.js';
import { planChunk } from './job-plan.js';

const REST_WHILE_BUSY_MS = 50;
const REST_WHILE_HELD_MS = 1000;

export type Step = JobProgress & { pointers?: Pointer[] };

/** Takes a job one chunk further. */
export async function takeStep(
  transaction: Queryable,
  job: RunningJob,
  bodyRetentionMs: number,
): Promise<Step> {
  const { state, isDryRun } = job;
  if (state === 'deleted') return { status: 'FAILED', error: 'The endpoint was deleted' };
  if (!isDryRun && (state === 'disabled' || (job.walk && job.walk.epoch !== job.epoch))) {
    return { status: 'FAILED', error: 'The endpoint was disabled' };
  }
  if (!job.walk) return { walk: await beginWalk(transaction, job) };
  const restMs = await restBeforeMore(transaction, job);
  if (restMs > 0) return { restMs };

  const read = await readChunk(transaction, job, job.walk.after);
  const { chunk, counts, ...plan } = await planChunk(transaction, job, read, bodyRetentionMs);
  const examined = job.walk.examined + chunk.deliveries.length + chunk.events.length;
  const walk = { ...job.walk, after: chunk.end ?? job.walk.after, examined };
  const progress: JobProgress = { walk, counts, status: chunk.end ? 'RUNNING' : 'SUCCEEDED' };
  if (job.isDryRun) return progress;

  if (job.kind === 'catchUp' && !chunk.end) await noteCaughtUp(transaction, job);
  const pointers = [
    ...(await bringForward(transaction, plan.bringForward)),
    ...(await reopenDeliveries(transaction, job.endpoint, plan.reopen, job.kind)),
  ];
  return { ...progress, pointers };
}

async function restBeforeMore(
  transaction: Queryable,
  { endpoint, state, isDryRun }: RunningJob,
): Promise<number> {
  // What a disabling has yet to cancel would be passed over.
  if (await hasStaleDeliveries(transaction, endpoint)) return 4 * REST_WHILE_BUSY_MS;
  if (isDryRun) return 0;
  if (state === 'held') return REST_WHILE_HELD_MS;
  // Adding only as fast as they leave keeps them few enough for the lane to put live traffic first.
  return (await hasDueDeliveries(transaction, endpoint, CHUNK)) ? REST_WHILE_BUSY_MS : 0;
}
