import type { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import type { apiClient } from '../../test/support/api-client.js';
import { until } from '../../test/support/until.js';
import type { Ledger } from '../ledger.js';
import type { Random } from '../random.js';
import { eventTypes, type Customers } from './customers.js';

const TICK_MS = 40;
/** One tick's events in this many go through `POST /events`. */
const API_EVERY = 10;
/** In an outage, producers wait once this many calls have no answer. */
const MOST_OPEN_CALLS = 250;

/** An event's `data`, with digits that parsing would change. */
export const dataOf = (event: number): string =>
  `{"payment":${event},"amount":10.50,"reference":9007199254740993,"payer":"João ${'x'.repeat(event % 200)}"}`;

/** Publishes at a steady rate. An event's id is its place in the ledger. One that fails is not tried again. */
export class Load {
  acknowledged = 0;
  acknowledgedByApi = 0;
  /** The events that went through the API, which chooses their partition itself. */
  readonly sentByApi = new Set<number>();
  private publishers: Publisher[];
  private timer: NodeJS.Timeout | undefined;
  private ticks = 0;
  private openCalls = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly api: ReturnType<typeof apiClient>,
    private readonly customers: Customers,
    private readonly ledger: Ledger,
    private readonly random: Random,
  ) {
    this.publishers = [new Publisher(cluster)];
  }

  start(perSecond: number): void {
    let last = performance.now();
    this.timer = setInterval(() => {
      const count = Math.floor(((performance.now() - last) * perSecond) / 1000);
      last += (count * 1000) / perSecond;
      if (count > 0 && this.openCalls < MOST_OPEN_CALLS) void this.publish(Math.min(count, 1000));
    }, TICK_MS);
  }

  /** A new producer, which knows of partitions that were just added. */
  reconnect(): void {
    this.publishers.push(new Publisher(this.cluster));
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await until('the last events to be answered', () => this.openCalls === 0, 90_000);
    await Promise.all(this.publishers.splice(0).map((publisher) => publisher.close()));
  }

  private async publish(count: number): Promise<void> {
    const isByApi = ++this.ticks % API_EVERY === 0;
    const events = Array.from({ length: count }, () => this.next(isByApi));
    this.openCalls++;
    try {
      if (isByApi)
        await this.api.ok('POST', '/events', { body: `[${events.map(({ text }) => text).join()}]` });
      else {
        const topic = this.cluster.topics.events;
        const records = events.map(({ partition, text }) => ({ topic, partition, value: Buffer.from(text) }));
        await this.publishers.at(-1)!.publish(records);
      }
      for (const { entry } of events) entry.isAcknowledged = true;
      this.acknowledged += count;
      if (isByApi) this.acknowledgedByApi += count;
    } catch {
      // Nothing was promised for these, though they may still be delivered.
    } finally {
      this.openCalls--;
    }
  }

  private next(isByApi: boolean) {
    const { id: workspace, partition, subscribers } = this.random.pick(this.customers.workspaces);
    const { type } = this.random.weighted(eventTypes, ({ share }) => share);
    const entry = { endpoints: subscribers.get(type)!, isAcknowledged: false };
    const id = this.ledger.events.push(entry) - 1;
    if (isByApi) this.sentByApi.add(id);
    const text = `{"id":"${id}","workspace":"${workspace}","type":"${type}","data":${dataOf(id)}}`;
    return { entry, partition, text };
  }
}
