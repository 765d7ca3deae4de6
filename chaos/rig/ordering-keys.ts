import { now } from '../ledger.js';

const EVENTS_PER_KEY = 12;
/** Past the 30 s for which a producer remembers a topic's partitions. */
const MOVING_MS = 45_000;

export type Way = 'kafka' | 'api' | 'outbox';

/** One call that publishes some events. */
export interface Call {
  way: Way;
  isOpen: boolean;
}

/**
 * Gives out keys so that the order of their acknowledged events is beyond doubt: a key keeps to one way of
 * publishing, and to one call at a time.
 */
export class OrderingKeys {
  private readonly current = new Map<string, { key: string; left: number; call: Call }>();
  private made = 0;
  private movingUntil = 0;

  next(workspace: string, call: Call): string | undefined {
    if (call.way !== 'kafka' && now() < this.movingUntil) return undefined;
    const source = `${workspace} ${call.way}`;
    let line = this.current.get(source);
    if (!line || line.left === 0 || (line.call !== call && line.call.isOpen)) {
      line = { key: `${call.way}-${this.made++}`, left: EVENTS_PER_KEY, call };
    }
    this.current.set(source, { key: line.key, left: line.left - 1, call });
    return line.key;
  }

  /** Added partitions move the keys of producers that choose by hash, and order holds only within one. */
  expectNewPartitions(): void {
    this.movingUntil = now() + MOVING_MS;
    this.current.clear();
  }
}
