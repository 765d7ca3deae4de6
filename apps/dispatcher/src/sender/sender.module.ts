import { Global, Module } from '@nestjs/common';
import { Attempts } from './attempts.js';
import { BodyHandover } from './body-handover.js';
import { LaneFeeder } from './lane-feeder.js';
import { Lanes } from './lanes.js';
import { Leaser } from './leaser.js';
import { OAuth2Attempts } from './oauth2-attempts.js';
import { Ownership } from './ownership.js';
import { Recorder } from './recorder.js';
import { Requests } from './requests.js';
import { SenderController } from './sender.controller.js';
import { Sender } from './sender.js';
import { Shares } from './shares.js';
import { Shortcut } from './shortcut.js';
import { Sweep } from './sweep.js';
import { Tally } from './tally.js';

/** Global, since the process's other roles hand their work straight to its sender if it has one. */
@Global()
@Module({
  controllers: [SenderController],
  providers: [
    Attempts,
    BodyHandover,
    LaneFeeder,
    Lanes,
    Leaser,
    OAuth2Attempts,
    Ownership,
    Recorder,
    Requests,
    Sender,
    Shares,
    Shortcut,
    Sweep,
    Tally,
  ],
  exports: [Lanes, Ownership, Shortcut],
})
export class SenderModule {}
