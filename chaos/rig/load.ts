import type { Cluster } from '#kafka/cluster.js';
import { Publisher } from '#kafka/publisher.js';
import { rawJson } from '#producer/index.js';
import type { apiClient } from '../../test/support/api-client.js';
import { until } from '../../test/support/until.js';
import type { Ledger, PublishedEvent } from '../ledger.js';
import type { Random } from '../random.js';
import { eventTypes, type Customers } from './customers.js';
import { OrderingKeys, type Call, type Way } from './ordering-keys.js';
import type { Shop } from './shop.js';

const TICK_MS = 40;
/** Of ten ticks, one's events go through `POST /events`, two through the outbox, and the rest straight to Kafka. */
const WAY_BY_TICK: Record<number, Way> = { 0: 'api', 3: 'outbox', 7: 'outbox' };
const ROLLED_BACK_SHARE = 0.15;
/** This share of transactions stay open until the next has committed. */
const LINGERING_SHARE = 0.2;
const LINGER_MS = 400;
/** In an outage, producers wait once this many calls have no answer. */
const MOST_OPEN_CALLS = 250;

/** An event's `data`, with digits that parsing would change. */
export const dataOf = (event: number): string =>
  `{"payment":${event},"amount":10.50,"reference":9007199254740993,"payer":"João ${'x'.repeat(event % 200)}"}`;

/** Publishes at a steady rate. An event's id is its place in the ledger. One that fails is not tried again. */
export class Load {
  acknowledged = 0;
  acknowledgedByApi = 0;
  /** The events that went through the API or the outbox, which choose their partition themselves. */
  readonly sentIndirectly = new Set<number>();
  readonly keys = new OrderingKeys();
  private publishers: Publisher[];
  private timer: NodeJS.Timeout | undefined;
  private ticks = 0;
  private openCalls = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly api: ReturnType<typeof apiClient>,
    private readonly shop: Shop,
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
    const call = { way: WAY_BY_TICK[++this.ticks % 10] ?? 'kafka', isOpen: true };
    const events = Array.from({ length: count }, () => this.next(call));
    this.openCalls++;
    try {
      await this.send(call.way, events);
      for (const { entry } of events) entry.isAcknowledged = true;
      this.acknowledged += count;
      if (call.way === 'api') this.acknowledgedByApi += count;
    } catch {
      // Nothing was promised for these. Unless they were rolled back, they may still be delivered.
    } finally {
      call.isOpen = false;
      this.openCalls--;
    }
  }

  private send(way: Way, events: ReturnType<Load['next']>[]): Promise<unknown> {
    if (way === 'api')
      return this.api.ok('POST', '/events', { body: `[${events.map(({ text }) => text).join()}]` });
    if (way === 'kafka') {
      const topic = this.cluster.topics.events;
      const records = events.map(({ partition, text }) => ({ topic, partition, value: Buffer.from(text) }));
      return this.publishers.at(-1)!.publish(records);
    }
    const rollsBack = this.random.next() < ROLLED_BACK_SHARE;
    const lingerMs = this.random.next() < LINGERING_SHARE ? LINGER_MS : 0;
    for (const { entry } of events) entry.isRolledBack = rollsBack;
    return this.shop.write(
      events.map(({ head, data }) => ({ ...head, data: rawJson(data) })),
      { lingerMs, rollsBack },
    );
  }

  private next(call: Call) {
    const { id: workspace, partition, subscribers } = this.random.pick(this.customers.workspaces);
    const { type, behaviour } = this.random.weighted(eventTypes, ({ share }) => share);
    const orderingKey = behaviour === 'ordered' ? this.keys.next(workspace, call) : undefined;
    const entry: PublishedEvent = { endpoints: subscribers.get(type)!, isAcknowledged: false, orderingKey };
    const id = this.ledger.events.push(entry) - 1;
    if (call.way !== 'kafka') this.sentIndirectly.add(id);
    const head = { id: String(id), workspace, type, orderingKey };
    const data = dataOf(id);
    return { entry, partition, head, data, text: `${JSON.stringify(head).slice(0, -1)},"data":${data}}` };
  }
}
