import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { EventBody } from '#database/statements/bodies.js';

const MOST_BYTES = 48 * 1024 * 1024;
const ENTRY_BYTES = 200;
const GENERATION_MS = 10_000;

/** `cost` is what one delivery of the event counts for, as all of them share its bytes. */
type KeptBody = EventBody & { cost: number };

/** For a body that is kept for a while. As the router read it, it would keep its whole fetch from Kafka in memory. */
export const ownCopy = ({ occurredAtMs, traceparent, data }: EventBody): EventBody => ({
  occurredAtMs,
  traceparent,
  data: Buffer.from(data),
});

class Generation extends Map<string, KeptBody> {
  bytes = 0;

  take(delivery: string): EventBody | undefined {
    const body = this.get(delivery);
    if (body && this.delete(delivery)) this.bytes -= body.cost;
    return body;
  }
}

/**
 * Bodies that this process's router has just stored, kept for deliveries that wait in its lanes, which then
 * need not read them back. When it is full it takes no more, since the oldest are the next to be sent.
 */
@Injectable()
export class BodyHandover implements OnModuleDestroy {
  private newer = new Generation();
  private older = new Generation();
  /** Forgets what is not being sent, such as the deliveries of a paused endpoint. */
  private readonly ageing = setInterval(() => {
    this.older = this.newer;
    this.newer = new Generation();
  }, GENERATION_MS).unref();

  /** An event's deliveries are next to each other. */
  offer(deliveries: readonly { id: string; event: EventBody }[]): void {
    for (let start = 0, end = 0; start < deliveries.length; start = end) {
      if (this.newer.bytes + this.older.bytes > MOST_BYTES) return;
      const { event } = deliveries[start]!;
      while (deliveries[end]?.event === event) end++;
      const body = { ...ownCopy(event), cost: ENTRY_BYTES + Math.ceil(event.data.length / (end - start)) };
      for (let at = start; at < end; at++) this.newer.set(deliveries[at]!.id, body);
      this.newer.bytes += body.cost * (end - start);
    }
  }

  take(delivery: string): EventBody | undefined {
    return this.older.take(delivery) ?? this.newer.take(delivery);
  }

  onModuleDestroy(): void {
    clearInterval(this.ageing);
  }
}
