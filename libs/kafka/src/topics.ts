import { rungs, type Rung } from '#domain/ladder.js';

/** What a source's consumer group is called below the prefix. */
export const sourceRole = (name: string): string => `source.${name}`;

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

  isOwn(topic: string): boolean {
    return this.holdsPointers(topic) || [this.events, this.rejected, this.notifications].includes(topic);
  }

  group(role: string): string {
    return `${this.prefix}.${role}`;
  }
}
