import { rungs, type Rung } from '#domain/ladder.js';

/** The names of Hookrail's topics and consumer groups under one prefix. */
export class Topics {
  readonly events: string;
  readonly deliveries: string;
  readonly rejected: string;
  readonly notifications: string;
  readonly rungByTopic: ReadonlyMap<string, Rung>;

  constructor(private readonly prefix: string) {
    this.events = `${prefix}.events`;
    this.deliveries = `${prefix}.deliveries`;
    this.rejected = `${prefix}.rejected`;
    this.notifications = `${prefix}.notifications`;
    this.rungByTopic = new Map(rungs.map((rung) => [this.delay(rung), rung]));
  }

  delay(rung: Rung): string {
    return `${this.prefix}.delay.${rung.name}`;
  }

  /** Such a topic holds nothing that the database lacks. */
  holdsPointers(topic: string): boolean {
    return topic === this.deliveries || this.rungByTopic.has(topic);
  }

  group(role: string): string {
    return `${this.prefix}.${role}`;
  }
}
