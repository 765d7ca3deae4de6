import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { JobCounts, JobKind, JobStatus, JobWalk } from '#domain/jobs.js';
import { time } from './timestamped.js';

@Entity('jobs')
export class JobEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text', { name: 'endpoint_id' })
  endpointId!: string;

  @Column('text')
  kind!: JobKind;

  @Column('boolean', { name: 'is_dry_run' })
  isDryRun!: boolean;

  @Column('text')
  status!: JobStatus;

  @Column('text', { nullable: true })
  error!: string | null;

  @Column(time('since'))
  since!: Date;

  @Column(time('until'))
  until!: Date;

  @Column('jsonb', { nullable: true })
  walk!: JobWalk | null;

  @Column('jsonb')
  counts!: JobCounts;

  @Column(time('created_at'))
  createdAt!: Date;

  @Column({ ...time('finished_at'), nullable: true })
  finishedAt!: Date | null;
}
