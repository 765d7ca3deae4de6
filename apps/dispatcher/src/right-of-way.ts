import { Injectable } from '@nestjs/common';
import { pause } from '#runtime/persist.js';

const LOOK_EVERY_MS = 5;
/** Bounded, so that a flood is still read quickly and the events behind it are not kept waiting. */
const LONGEST_WAIT_MS_PER_RECORD = 0.08;

/** Where one process routes and sends, sending goes first: routing far ahead only builds a backlog. */
@Injectable()
export class RightOfWay {
  isSenderBusy = (): boolean => false;

  async beforeRouting(records: number): Promise<void> {
    const until = performance.now() + records * LONGEST_WAIT_MS_PER_RECORD - LOOK_EVERY_MS;
    while (performance.now() < until && this.isSenderBusy()) await pause(LOOK_EVERY_MS);
  }
}
