import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { bodyRetentionMs } from '#database/retention/retention.js';
import { findNextJob, lockJob, postponeJob, saveJob, type DueJob } from '#database/statements/jobs.js';
import { findReleasable, releaseLines } from '#database/statements/ordering.js';
import { awaitRouters } from '#database/statements/routing.js';
import { Routine } from '#runtime/routine.js';
import { SETTINGS } from '#runtime/settings.js';
import { PointerPost } from '../../pointer-post.js';
import type { DispatcherSettings } from '../../settings.js';
import { takeStep } from './job-step.js';

const IDLE_MS = 500;
const REST_AFTER_FAULT_MS = 2000;

/** Runs jobs a step at a time and in turn. Any dispatcher can take the next step of any of them. */
@Injectable()
export class JobRunner implements OnModuleInit, OnModuleDestroy {
  private readonly stepping = new Routine('run a job', IDLE_MS, () => this.stepNext());
  private readonly releasing = new Routine('release ordered deliveries', 1000, () => this.release());

  constructor(
    private readonly database: Database,
    private readonly pointers: PointerPost,
    @Inject(SETTINGS) private readonly settings: DispatcherSettings,
  ) {}

  onModuleInit(): void {
    this.stepping.start();
    this.releasing.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.stepping.stop(), this.releasing.stop()]);
  }

  private async stepNext(): Promise<number> {
    const job = await findNextJob(this.database.general);
    if (!job || job.leftMs > 0) return Math.min(job?.leftMs ?? IDLE_MS, IDLE_MS);
    try {
      await this.step(job);
    } catch (error) {
      // Or one job that keeps failing would hold up all others.
      await postponeJob(this.database.general, job.id, REST_AFTER_FAULT_MS);
      throw error;
    }
    return 0;
  }

  private async step(due: DueJob): Promise<void> {
    // A batch that was routed while the endpoint was disabled may be yet to commit.
    if (!due.hasBegun) await awaitRouters(this.database.general);
    const step = await this.database.general.transaction(async (transaction) => {
      const job = await lockJob(transaction, due);
      if (!job) return undefined;
      await transaction.query('set local enable_seqscan = off; set local enable_bitmapscan = off');
      const taken = await takeStep(transaction, job, bodyRetentionMs(this.settings));
      await saveJob(transaction, job.id, taken);
      return taken;
    });
    await this.pointers.send(step?.pointers ?? []);
    if ((step?.status ?? 'RUNNING') !== 'RUNNING') this.releasing.wake();
  }

  private async release(): Promise<number | void> {
    const endpoints = await findReleasable(this.database.general);
    for (const endpoint of endpoints)
      await this.pointers.send(await releaseLines(this.database.general, endpoint));
    if (endpoints.length > 0) return 0;
  }
}
