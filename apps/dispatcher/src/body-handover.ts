import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { EventBody } from '#database/statements/bodies.js';

const MOST_BYTES = 48 * 1024 * 1024;
const ENTRY_BYTES = 200;
const GENERATION_MS = 10_000;

/** `cost` is what one delivery of the event counts for, as all of them share its bytes. */
type KeptBody = EventBody & { cost: number };

class Generation extends Map<string, KeptBody> {
  bytes = 0;

  take(delivery: string): EventBody | undefined {
    const body = this.get(delivery);
    if (body && this.delete(delivery)) this.bytes -= body.cost;
    return body;
  }
}

/**
 * Bodies that this process's router has just stored, kept for its own sender, which then need not read
 * them back. When it is full it takes no more, since the oldest are the next to be sent.
 */
@Injectable()
export class BodyHandover implements OnModuleDestroy {
  /** The partitions that this process sends for. */
  partitions: ReadonlySet<number> = new Set();

  private newer = new Generation();
  private older = new Generation();
  /** Forgets what is not being sent, such as the deliveries of a paused endpoint. */
  private readonly ageing = setInterval(() => {
    this.older = this.newer;
    this.newer = new Generation();
  }, GENERATION_MS).unref();

  offer(
    { occurredAtMs, data, traceparent }: EventBody,
    deliveries: readonly { id: string; partition: number }[],
  ): void {
    if (this.newer.bytes + this.older.bytes > MOST_BYTES) return;
    const own = deliveries.filter(({ partition }) => this.partitions.has(partition));
    if (own.length === 0) return;
    // A copy, or one small body would keep its whole fetch from Kafka in memory.
    const body = {
      occurredAtMs,
      traceparent,
      data: Buffer.from(data),
      cost: ENTRY_BYTES + Math.ceil(data.length / own.length),
    };
    for (const { id } of own) this.newer.set(id, body);
    this.newer.bytes += body.cost * own.length;
  }

  take(delivery: string): EventBody | undefined {
    return this.older.take(delivery) ?? this.newer.take(delivery);
  }

  onModuleDestroy(): void {
    clearInterval(this.ageing);
  }
}
