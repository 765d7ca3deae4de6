import { Module } from '@nestjs/common';
import { RejectionAnnouncer } from './rejection-announcer.js';
import { RouterController } from './router.controller.js';
import { Router } from './router.js';
import { SourceReaders } from './sources/source-readers.js';
import { Subscriptions } from './subscriptions.js';

@Module({
  controllers: [RouterController],
  providers: [Router, Subscriptions, SourceReaders, RejectionAnnouncer],
})
export class RouterModule {}
