import type { Queryable } from '#database/database.js';
import type { RunningJob } from '#database/statements/jobs.js';
import { keepBodies, type Reopening } from '#database/statements/reopening.js';
import { deliveryId } from '#domain/ids.js';
import type { JobCounts } from '#domain/jobs.js';
import { resolvePolicy } from '#domain/policy.js';
import { matchesType } from '#domain/type-patterns.js';
import { byArrival, cutAt, type Chunk } from './job-chunk.js';
import { selectEvents } from './job-selection.js';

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
  read: Chunk,
  bodyRetentionMs: number,
): Promise<JobPlan> {
  const unsent = read.events.filter(
    ({ type, hasDelivery, cameWhileDisabled }) =>
      !hasDelivery &&
      (cameWhileDisabled || job.kind === 'replay') &&
      job.eventTypes.some((pattern) => matchesType(pattern, type)),
  );
  const sizes = await keepBodies(transaction, [...endedIn(read), ...unsent], bodyRetentionMs);
  const { wanted, end } = await selectEvents(transaction, job.options, unsent, sizes);
  const chunk = cutAt(read, end);

  const { maxResends } = resolvePolicy(job.policy, job.policyDefinition);
  const counts = { ...job.counts };
  const reopen: Reopening[] = [];
  const add = (count: 'recovered' | 'replayed', delivery: Omit<Reopening, 'bytes'>) => {
    const bytes = sizes.get(delivery.eventSeq);
    counts[bytes === undefined ? 'skippedBodyExpired' : count]++;
    if (bytes !== undefined) reopen.push({ ...delivery, bytes });
  };
  for (const delivery of endedIn(chunk)) {
    if (delivery.resendCount >= (maxResends ?? Infinity)) counts.skippedLimitReached++;
    else add('recovered', delivery);
  }
  for (const event of wanted) {
    add('replayed', { ...event, id: deliveryId(event.occurredAtMs, event.eventId, job.endpoint) });
  }

  const bringForward = chunk.deliveries.filter(({ state }) => state === 'waiting').map(({ id }) => id);
  counts.broughtForward += bringForward.length;
  return { chunk, reopen: reopen.sort(byArrival), bringForward, counts };
}

const endedIn = ({ deliveries }: Chunk) => deliveries.filter(({ state }) => state === 'ended');
