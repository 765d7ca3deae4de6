import { randomBytes, randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '../test/support/stack.js';
import type { BenchEvent, Intake } from './intakes.js';
import type { Sink } from './sink.js';

export interface Audience {
  workspace: string;
  paths: string[];
}

/** Payments of about 1 KiB, without their opening brace. Random text keeps compression honest. */
export const payments = Array.from({ length: 500 }, () =>
  JSON.stringify({
    payment: `pay_${randomBytes(10).toString('hex')}`,
    total: { cents: randomInt(1_000_000), currency: 'EUR' },
    lines: Array.from({ length: 8 }, (_, position) => ({
      position,
      article: randomBytes(8).toString('hex'),
      title: randomBytes(27).toString('base64url'),
      units: randomInt(1, 5),
      cents: randomInt(10_000),
    })),
  }).slice(1),
);

/** Publishes events to workspaces in turn. */
export class Load {
  private readonly run = unique('e');

  constructor(
    private readonly sink: Sink,
    private readonly intake: Intake,
    private readonly audiences: Audience[],
    private readonly keys?: number,
  ) {}

  /** As fast as they are taken. */
  async flood(count: number): Promise<void> {
    const { eventsPerCall, callsAtOnce } = this.intake;
    const caller = async () => {
      while (count > 0) {
        const length = Math.min(count, eventsPerCall);
        count -= length;
        await this.intake.publish(Array.from({ length }, () => this.next()));
      }
    };
    await Promise.all(Array.from({ length: callsAtOnce }, caller));
  }

  /** One at a time on a fixed schedule, whether or not the earlier ones have been taken. */
  async pace(count: number, perSecond: number): Promise<void> {
    const start = performance.now();
    const calls = [];
    for (let sent = 0; sent < count; sent++) {
      await sleep(Math.max(0, start + (sent * 1000) / perSecond - performance.now()));
      calls.push(this.intake.publish([this.next()]));
    }
    await Promise.all(calls);
  }

  private next(): BenchEvent {
    const number = this.sink.expect();
    const { workspace, paths } = this.audiences[number % this.audiences.length]!;
    return {
      id: `${this.run}-${number}`,
      workspace,
      paths,
      orderingKey: this.keys ? `key-${number % this.keys}` : undefined,
      data: `{"n":${number},${payments[number % payments.length]}`,
    };
  }
}
