import type { Queryable } from '#database/database.js';
import type { RunningJob } from '#database/statements/jobs.js';
import { keepBodies, type Reopening } from '#database/statements/reopening.js';
import { deliveryId } from '#domain/ids.js';
import type { JobCounts } from '#domain/jobs.js';
import { resolvePolicy } from '#domain/policy.js';
import { matchesType } from '#domain/type-patterns.js';
import { byArrival, type Chunk } from './job-chunk.js';

export interface JobPlan {
  /** The part of the chunk that the plan covers. */
  chunk: Chunk;
  reopen: Reopening[];
  bringForward: string[];
  counts: JobCounts;
}

/** Decides what a chunk leads to. A dry run stops at this. */
export async function planChunk(
  transaction: Queryable,
  job: RunningJob,
  chunk: Chunk,
  bodyRetentionMs: number,
): Promise<JobPlan> {
  const ended = chunk.deliveries.filter(({ state }) => state === 'ended');
  const unsent = chunk.events.filter(
    ({ type, hasDelivery, cameWhileDisabled }) =>
      !hasDelivery &&
      (cameWhileDisabled || job.kind === 'replay') &&
      job.eventTypes.some((pattern) => matchesType(pattern, type)),
  );
  const sizes = await keepBodies(transaction, [...ended, ...unsent], bodyRetentionMs);

  const { maxResends } = resolvePolicy(job.policy, job.policyDefinition);
  const counts = { ...job.counts };
  const reopen: Reopening[] = [];
  const add = (count: 'recovered' | 'replayed', delivery: Omit<Reopening, 'bytes'>) => {
    const bytes = sizes.get(delivery.eventSeq);
    counts[bytes === undefined ? 'skippedBodyExpired' : count]++;
    if (bytes !== undefined) reopen.push({ ...delivery, bytes });
  };
  for (const delivery of ended) {
    if (delivery.resendCount >= (maxResends ?? Infinity)) counts.skippedLimitReached++;
    else add('recovered', delivery);
  }
  for (const event of unsent) {
    add('replayed', { ...event, id: deliveryId(event.occurredAtMs, event.eventId, job.endpoint) });
  }

  const bringForward = chunk.deliveries.filter(({ state }) => state === 'waiting').map(({ id }) => id);
  counts.broughtForward += bringForward.length;
  return { chunk, reopen: reopen.sort(byArrival), bringForward, counts };
}
