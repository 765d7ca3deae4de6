import type { StoredOptions } from '#domain/endpoint-options.js';
import type { JobCounts, JobKind, JobStatus, JobWalk } from '#domain/jobs.js';
import type { PolicyDefinition } from '#domain/policy.js';
import type { Queryable } from '../database.js';
import { lockEndpoints } from './health.js';
import { POLICY_COLUMNS } from './sending-endpoints.js';
import { IS_SENDING } from './sending-switch.js';
import { toMs } from './sql.js';

export interface DueJob {
  id: string;
  endpoint: string;
  hasBegun: boolean;
  isDryRun: boolean;
  /** Until its next step; 0 or less once that is due. */
  leftMs: number;
}

export async function findNextJob(database: Queryable): Promise<DueJob | undefined> {
  const { rows } = await database.query<DueJob>(
    `select id, endpoint_id as endpoint, walk is not null as "hasBegun", is_dry_run as "isDryRun",
       ${toMs('next_step_at')} - ${toMs('now()')} as "leftMs"
     from hookrail.jobs where status = 'RUNNING' order by next_step_at limit 1`,
  );
  return rows[0];
}

/** A running job, beside its endpoint as that is now. */
export interface RunningJob {
  id: string;
  kind: JobKind;
  isDryRun: boolean;
  sinceMs: number;
  untilMs: number;
  walk: JobWalk | null;
  counts: JobCounts;
  endpoint: string;
  epoch: number;
  eventTypes: string[];
  options: StoredOptions;
  policy: string;
  policyDefinition: PolicyDefinition | null;
  state: 'open' | 'held' | 'disabled' | 'deleted';
  missedSinceMs: number | null;
}

export async function lockJob(
  transaction: Queryable,
  { id, endpoint, hasBegun, isDryRun }: DueJob,
): Promise<RunningJob | undefined> {
  // Outcomes wait for this lock, so a step that only counts does without it.
  if (hasBegun && !isDryRun) await lockEndpoints(transaction, [endpoint]);
  const { rows } = await transaction.query<RunningJob>(
    `select job.id, kind, is_dry_run as "isDryRun", ${toMs('since')} as "sinceMs", ${toMs('until')} as "untilMs",
       walk, counts, endpoint.id as endpoint, epoch, event_types as "eventTypes", options, ${POLICY_COLUMNS},
       ${toMs('missed_since')} as "missedSinceMs",
       case when deleted_at is not null then 'deleted' when endpoint.status = 'DISABLED_FAILING' then 'disabled'
         when held_since is not null or not ${IS_SENDING} then 'held' else 'open' end as state
     from hookrail.jobs job join hookrail.endpoints endpoint on endpoint.id = endpoint_id
     where job.id = $1 and job.status = 'RUNNING' and (walk is not null) = $2 for update of job`,
    [id, hasBegun],
  );
  return rows[0];
}

export interface JobProgress {
  status?: JobStatus;
  error?: string;
  walk?: JobWalk;
  counts?: JobCounts;
  restMs?: number;
}

export async function saveJob(transaction: Queryable, id: string, progress: JobProgress): Promise<void> {
  const { status = 'RUNNING', error, walk, counts, restMs = 0 } = progress;
  await transaction.query(
    `update hookrail.jobs set status = $2, error = $3, walk = coalesce($4, walk), counts = coalesce($5, counts),
       next_step_at = clock_timestamp() + $6 * interval '1 ms', finished_at = case when $2 <> 'RUNNING' then now() end
     where id = $1`,
    [id, status, error, walk, counts, restMs],
  );
}

export async function postponeJob(database: Queryable, id: string, restMs: number): Promise<void> {
  await database.query(`update hookrail.jobs set next_step_at = now() + $2 * interval '1 ms' where id = $1`, [
    id,
    restMs,
  ]);
}

/** The next catch-up need not look at these events again, unless the endpoint was disabled anew meanwhile. */
export async function noteCaughtUp(transaction: Queryable, job: RunningJob): Promise<void> {
  await transaction.query(
    'update hookrail.endpoints set missed_since = $2 where id = $1 and missed_since < $2',
    [job.endpoint, new Date(job.untilMs)],
  );
}

/** Whether the endpoint has this many deliveries that could be sent now. */
export async function hasDueDeliveries(
  database: Queryable,
  endpoint: string,
  count: number,
): Promise<boolean> {
  const { rows } = await database.query(
    `select from hookrail.open_deliveries where endpoint_id = $1 and due_at <= statement_timestamp()
     order by due_at, position offset $2 limit 1`,
    [endpoint, count - 1],
  );
  return rows.length > 0;
}
