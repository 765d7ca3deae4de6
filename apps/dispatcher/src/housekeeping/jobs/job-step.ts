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
  const obstacle = await findObstacle(transaction, job);
  if (obstacle) return obstacle;
  if (!job.walk) return { walk: await beginWalk(transaction, job) };

  const read = await readChunk(transaction, job, job.walk.after);
  const { chunk, counts, ...plan } = await planChunk(transaction, job, read, bodyRetentionMs);
  const examined = job.walk.examined + chunk.deliveries.length + chunk.events.length;
  const walk = { ...job.walk, after: chunk.end ?? job.walk.after, examined };
  const progress: JobProgress = { walk, counts, status: chunk.end ? 'RUNNING' : 'SUCCEEDED' };
  if (job.isDryRun) return progress;

  const isCatchUp = job.kind === 'catchUp';
  if (isCatchUp && !chunk.end) await noteCaughtUp(transaction, job);
  const pointers = [
    ...(await bringForward(transaction, plan.bringForward)),
    ...(await reopenDeliveries(transaction, job.endpoint, plan.reopen, isCatchUp ? 'original' : 'tail')),
  ];
  return { ...progress, pointers: pointers.map((pointer) => ({ ...pointer, isBackground: true })) };
}

async function findObstacle(transaction: Queryable, job: RunningJob): Promise<JobProgress | undefined> {
  const { endpoint, state, isDryRun } = job;
  if (state === 'deleted' || (state === 'disabled' && !isDryRun)) {
    return { status: 'FAILED', error: `The endpoint was ${state}` };
  }
  // What a disabling has yet to cancel would be passed over.
  if (await hasStaleDeliveries(transaction, endpoint)) return { restMs: 4 * REST_WHILE_BUSY_MS };
  // Adding only as fast as they leave keeps them few enough for the lane to put live traffic first.
  if (!isDryRun && (await hasDueDeliveries(transaction, endpoint, CHUNK))) {
    return { restMs: state === 'held' ? REST_WHILE_HELD_MS : REST_WHILE_BUSY_MS };
  }
  return undefined;
}
