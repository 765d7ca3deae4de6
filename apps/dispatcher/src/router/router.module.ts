import { Module } from '@nestjs/common';
import { RejectionAnnouncer } from './rejection-announcer.js';
import { RouterController } from './router.controller.js';
import { Router } from './router.js';
import { StoredOffsets } from './stored-offsets.js';
import { Subscriptions } from './subscriptions.js';

@Module({
  controllers: [RouterController],
  providers: [Router, Subscriptions, StoredOffsets, RejectionAnnouncer],
})
export class RouterModule {}
