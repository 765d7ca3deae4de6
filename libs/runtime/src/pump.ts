import { setImmediate as nextTurn } from 'node:timers/promises';
import { persist } from './persist.js';

/** Runs a step soon after each wake-up, never twice at once. Wake-ups during a step lead to one more. */
export class Pump {
  private readonly stopping = new AbortController();
  private isWanted = false;
  private running: Promise<void> | undefined;

  constructor(
    private readonly what: string,
    private readonly step: (signal: AbortSignal) => Promise<void>,
  ) {}

  wake(): void {
    this.isWanted = true;
    this.running ??= this.run();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    do {
      await nextTurn();
      this.isWanted = false;
      await persist(this.what, () => this.step(signal), signal);
    } while (this.isWanted && !signal.aborted);
    this.running = undefined;
  }
}
