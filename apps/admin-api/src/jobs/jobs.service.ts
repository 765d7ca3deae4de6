import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository, type EntityManager } from 'typeorm';
import { EndpointEntity } from '#database/entities/endpoint.entity.js';
import { JobEntity } from '#database/entities/job.entity.js';
import { holdLines } from '#database/statements/ordering.js';
import { newId } from '#domain/ids.js';
import { noCounts, type JobKind } from '#domain/jobs.js';
import { EndpointChangesService } from '../endpoints/endpoint-changes.service.js';
import { EndpointsService } from '../endpoints/endpoints.service.js';
import { mapPage, newestFirst, type IdPageQuery, type Page } from '../http/paging.js';
import type { Once } from '../idempotency/once.js';
import { Problem } from '../problems/problem.js';
import { connectionOf } from '../storage/connection-of.js';
import { Pointers } from '../storage/pointers.js';
import type { Enabled, Enabling, JobResponse, Span } from './jobs.schemas.js';

const MOST_RUNNING_PER_ENDPOINT = 10;
/** Routers may go on passing over the endpoint until the enabling has committed. */
const ENABLING_MARGIN_MS = 20_000;

@Injectable()
export class JobsService {
  constructor(
    @InjectRepository(JobEntity) private readonly jobs: Repository<JobEntity>,
    private readonly endpoints: EndpointsService,
    private readonly changes: EndpointChangesService,
    private readonly pointers: Pointers,
  ) {}

  start(
    workspaceId: string,
    endpointId: string,
    kind: JobKind,
    span: Span,
    once: Once,
  ): Promise<JobResponse> {
    return this.jobs.manager.transaction(async (transaction) => {
      const endpoint = await this.endpoints.lock(transaction, workspaceId, endpointId);
      if (endpoint.status !== 'ACTIVE' && !span.dryRun) {
        throw new Problem('WEBHOOK_ENDPOINT_NOT_ACTIVE', `The endpoint is ${endpoint.status}`);
      }
      return once.keep(await insertJob(transaction, endpoint, kind, span), transaction);
    });
  }

  async enable(workspaceId: string, id: string, { catchUp, dryRun }: Enabling, once: Once): Promise<Enabled> {
    const enabled = await this.jobs.manager.transaction(async (transaction) => {
      const endpoint = await this.endpoints.lock(transaction, workspaceId, id);
      const job =
        catchUp || dryRun ? await insertJob(transaction, endpoint, 'catchUp', { dryRun }) : undefined;
      if (dryRun) return once.keep({ ...this.endpoints.toResponse(endpoint), job }, transaction);
      if (job && endpoint.options.ordered) await holdLines(await connectionOf(transaction), id);
      return once.keep({ ...(await this.changes.enable(transaction, endpoint)), job }, transaction);
    });
    if (!dryRun) await this.pointers.wake(this.jobs.manager, workspaceId, id);
    return enabled;
  }

  async get(workspaceId: string, id: string): Promise<JobResponse> {
    const job = await this.jobs.findOneBy({ id });
    const where = { workspaceId, id: job?.endpointId ?? '' };
    if (job && (await this.jobs.manager.exists(EndpointEntity, { where, withDeleted: true })))
      return toResponse(job);
    throw new Problem('JOB_NOT_FOUND', 'This workspace has no such job');
  }

  async list(workspaceId: string, endpointId: string, query: IdPageQuery): Promise<Page<JobResponse>> {
    await this.endpoints.requireEverExisted(workspaceId, endpointId);
    return mapPage(
      await newestFirst(this.jobs.createQueryBuilder('job').where({ endpointId }), 'id', query),
      toResponse,
    );
  }

  /** What the job has already queued is still sent. One that has ended stays as it is. */
  async cancel(workspaceId: string, id: string): Promise<JobResponse> {
    await this.get(workspaceId, id);
    await this.jobs.update({ id, status: 'RUNNING' }, { status: 'CANCELLED', finishedAt: () => 'now()' });
    return this.get(workspaceId, id);
  }
}

async function insertJob(transaction: EntityManager, endpoint: EndpointEntity, kind: JobKind, span: Span) {
  const endpointId = endpoint.id;
  if (
    (await transaction.countBy(JobEntity, { endpointId, status: 'RUNNING' })) >= MOST_RUNNING_PER_ENDPOINT
  ) {
    throw new Problem('JOB_LIMIT_REACHED', `An endpoint may have ${MOST_RUNNING_PER_ENDPOINT} jobs running`);
  }
  const [{ now }] = await transaction.query<[{ now: Date }]>('select clock_timestamp() as now');
  const latestMs = now.getTime() + (kind === 'catchUp' ? ENABLING_MARGIN_MS : 1);
  const id = newId('job');
  await transaction.insert(JobEntity, {
    id,
    endpointId,
    kind,
    isDryRun: span.dryRun,
    status: 'RUNNING',
    // A replay may have made deliveries of events that are older than the endpoint.
    since: new Date(span.since ?? (kind === 'replay' ? endpoint.createdAt : 0)),
    until: new Date(Math.min(span.until ?? Infinity, latestMs)),
    counts: noCounts,
    createdAt: now,
  });
  return toResponse(await transaction.findOneByOrFail(JobEntity, { id }));
}

function toResponse(job: JobEntity): JobResponse {
  const { id, endpointId, kind, status, error, counts, walk } = job;
  const share = walk ? walk.examined / Math.max(walk.total, 1) : 0;
  return {
    id,
    endpointId,
    kind,
    dryRun: job.isDryRun,
    status,
    error,
    since: job.since.toISOString(),
    until: job.until.toISOString(),
    progress: status === 'SUCCEEDED' ? 1 : Math.min(share, 0.99),
    counts,
    createdAt: job.createdAt.toISOString(),
    finishedAt: job.finishedAt?.toISOString() ?? null,
  };
}
