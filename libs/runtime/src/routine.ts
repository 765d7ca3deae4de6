import { reportFault } from './log.js';
import { pause } from './persist.js';

/** Background work that runs now and then again after each interval, never overlapping itself. */
export class Routine {
  private readonly stopping = new AbortController();
  private resting = new AbortController();
  private running: Promise<void> | undefined;

  /** The step may return how long to rest before its next run. */
  constructor(
    private readonly what: string,
    private readonly intervalMs: number,
    private readonly step: (signal: AbortSignal) => Promise<number | void>,
  ) {}

  start(): void {
    this.running ??= this.run();
  }

  /** Ends the current rest, or skips the next one. */
  wake(): void {
    this.resting.abort();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.wake();
    await this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      if (this.resting.signal.aborted) this.resting = new AbortController();
      const restMs = await this.step(signal).catch((error) => reportFault(`Cannot ${this.what}`, error));
      await pause(restMs ?? this.intervalMs, this.resting.signal);
    }
  }
}
