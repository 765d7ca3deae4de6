import type { Queryable } from '#database/database.js';
import type { RunningJob } from '#database/statements/jobs.js';
import {
  countStoredEvents,
  countUnsuccessful,
  findStoredEvents,
  findUnsuccessful,
  type StoredEvent,
  type Stretch,
  type Unsuccessful,
} from '#database/statements/missed.js';
import type { Arrival } from '#database/statements/reopening.js';
import type { JobWalk } from '#domain/jobs.js';

export const CHUNK = 1000;
/** An event's arrival is the start of its transaction, which may come this long before a disabling. */
const ARRIVAL_MARGIN_MS = 60_000;

/** The next rows of a job's walk. Both lists end at the same point of arrival. */
export interface Chunk {
  deliveries: Unsuccessful[];
  events: StoredEvent[];
  /** Absent when nothing comes after it. */
  end: Arrival | undefined;
}

export const byArrival = (a: Arrival, b: Arrival): number =>
  a.createdAtMs - b.createdAtMs || a.eventSeq - b.eventSeq;

/** Where a job looks for deliveries and for events, if it does. */
function stretchesOf(job: RunningJob, after: Arrival): { deliveries?: Stretch; events?: Stretch } {
  const stretch = { endpoint: job.endpoint, after, untilMs: job.untilMs };
  if (job.kind === 'replay') return { events: stretch };
  if (job.kind === 'recover' || job.missedSinceMs === null) return { deliveries: stretch };
  const outage = { createdAtMs: job.missedSinceMs - ARRIVAL_MARGIN_MS, eventSeq: 0 };
  return {
    deliveries: stretch,
    events: byArrival(outage, after) > 0 ? { ...stretch, after: outage } : stretch,
  };
}

export async function beginWalk(database: Queryable, job: RunningJob): Promise<JobWalk> {
  const after = { createdAtMs: job.sinceMs, eventSeq: 0 };
  const { deliveries, events } = stretchesOf(job, after);
  const total =
    (deliveries ? await countUnsuccessful(database, deliveries) : 0) +
    (events ? await countStoredEvents(database, events) : 0);
  return { after, examined: 0, total, epoch: job.epoch };
}

export async function readChunk(database: Queryable, job: RunningJob, after: Arrival): Promise<Chunk> {
  const stretches = stretchesOf(job, after);
  const deliveries = stretches.deliveries
    ? await findUnsuccessful(database, stretches.deliveries, CHUNK)
    : [];
  const events = stretches.events ? await findStoredEvents(database, stretches.events, CHUNK) : [];
  const [end] = [deliveries[CHUNK - 1] ?? [], events[CHUNK - 1] ?? []].flat().sort(byArrival);
  return cutAt({ deliveries, events, end }, end);
}

export function cutAt(chunk: Chunk, end: Arrival | undefined): Chunk {
  if (!end) return chunk;
  const isWithin = (row: Arrival) => byArrival(row, end) <= 0;
  return {
    deliveries: chunk.deliveries.filter(isWithin),
    events: chunk.events.filter(isWithin),
    end: { createdAtMs: end.createdAtMs, eventSeq: end.eventSeq },
  };
}
