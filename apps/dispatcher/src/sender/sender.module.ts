import { Module } from '@nestjs/common';
import { Attempts } from './attempts.js';
import { LaneFeeder } from './lane-feeder.js';
import { Lanes } from './lanes.js';
import { Leaser } from './leaser.js';
import { OAuth2Attempts } from './oauth2-attempts.js';
import { Ownership } from './ownership.js';
import { Recorder } from './recorder.js';
import { SenderController } from './sender.controller.js';
import { Sender } from './sender.js';
import { Sweep } from './sweep.js';
import { Tally } from './tally.js';

@Module({
  controllers: [SenderController],
  providers: [Sender, Lanes, LaneFeeder, Leaser, Attempts, OAuth2Attempts, Recorder, Ownership, Sweep, Tally],
})
export class SenderModule {}
