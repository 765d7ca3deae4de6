import { Module } from '@nestjs/common';
import { Chores } from './chores.js';
import { JobRunner } from './jobs/job-runner.js';
import { MailModule } from './mail/mail.module.js';

@Module({ imports: [MailModule], providers: [Chores, JobRunner] })
export class HousekeepingModule {}
