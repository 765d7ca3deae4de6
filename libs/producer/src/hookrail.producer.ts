import { Inject, Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { checkedRecord } from './checked-record.js';
import { PublishError } from './errors.js';
import { EventsTopic } from './events-topic.js';
import { HOOKRAIL_OPTIONS, type HookrailOptions } from './hookrail.options.js';
import type { OutgoingEvent } from './outgoing-event.js';

/** Publishes events to Hookrail. `Events` maps each event type to its data. */
@Injectable()
export class HookrailProducer<Events = Record<string, unknown>>
  implements OnModuleInit, OnApplicationShutdown
{
  private readonly topic: EventsTopic;
  private hasShutDown = false;

  constructor(@Inject(HOOKRAIL_OPTIONS) options: HookrailOptions) {
    this.topic = new EventsTopic(options);
  }

  /** Resolves with the event's id once Kafka has it. Concurrent calls share a batch, in their order. */
  async publish(event: OutgoingEvent<Events>): Promise<string> {
    const record = checkedRecord(event);
    try {
      await this.topic.send([record]);
      return record.id;
    } catch (cause) {
      throw new PublishError(this.topic.describeFailure(cause), record.id, { cause });
    } finally {
      // Another provider's shutdown hook may publish after ours. An open socket would keep the process alive.
      if (this.hasShutDown) await this.topic.publisher.close();
    }
  }

  onModuleInit(): void {
    this.topic.warmUp();
  }

  async onApplicationShutdown(): Promise<void> {
    this.hasShutDown = true;
    await this.topic.publisher.close();
  }
}
