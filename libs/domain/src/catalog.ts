import { rejectEvent, type Event, type Rejection } from './event.js';

/** The event types that may be published. */
export class Catalog {
  private readonly names: Set<string>;

  constructor(types: readonly { name: string; schema: string | null }[]) {
    this.names = new Set(types.map(({ name }) => name));
  }

  check(event: Event): Rejection | undefined {
    if (this.names.has(event.type)) return undefined;
    const message = `type ${event.type} is not in the catalog`;
    return rejectEvent(event, { reason: 'UNKNOWN_TYPE', field: 'type', message });
  }
}
