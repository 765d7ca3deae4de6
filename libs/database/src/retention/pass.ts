import { reportFault } from '#runtime/log.js';
import { isLockTimeout } from '../sql-errors.js';

/** One go at all that has expired. Trouble with one table or partition must not hold up the others. */
export class Pass {
  isComplete = true;

  constructor(readonly signal: AbortSignal) {}

  async attempt(step: Promise<void>): Promise<void> {
    try {
      await step;
    } catch (error) {
      this.isComplete = false;
      if (!isLockTimeout(error)) reportFault('Cannot remove all that has expired', error);
    }
  }
}
