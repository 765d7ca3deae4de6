import { Module } from '@nestjs/common';
import { Chores } from './chores.js';
import { MailModule } from './mail/mail.module.js';

@Module({ imports: [MailModule], providers: [Chores] })
export class HousekeepingModule {}
