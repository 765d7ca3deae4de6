import { Module } from '@nestjs/common';
import { Chores } from './chores.js';
import { JobRunner } from './jobs/job-runner.js';
import { MailModule } from './mail/mail.module.js';
import { NotificationRelay } from './notification-relay.js';

@Module({ imports: [MailModule], providers: [Chores, JobRunner, NotificationRelay] })
export class HousekeepingModule {}
