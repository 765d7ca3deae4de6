import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '../test/support/stack.js';
import { payments } from './bodies.js';
import type { BenchEvent, Intake } from './intakes.js';
import type { Sink } from './sink.js';

export interface Audience {
  workspace: string;
  paths: string[];
}

export interface Content {
  /** How many ordering keys the events take in turn. Without it, they have none. */
  keys?: number;
  bodies?: string[];
}

const MOST_BYTES_PER_CALL = 4_000_000;

/** Publishes events to workspaces in turn. */
export class Load {
  private readonly run = unique('e');

  constructor(
    private readonly sink: Sink,
    private readonly intake: Intake,
    private readonly audiences: Audience[],
    private readonly content: Content = {},
  ) {}

  /** As fast as they are taken. */
  async flood(count: number): Promise<void> {
    const { callsAtOnce } = this.intake;
    const fitting = this.content.bodies && Math.ceil(MOST_BYTES_PER_CALL / this.content.bodies[0]!.length);
    const eventsPerCall = Math.min(this.intake.eventsPerCall, fitting ?? Infinity);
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
    const { keys, bodies = payments } = this.content;
    const number = this.sink.expect();
    const { workspace, paths } = this.audiences[number % this.audiences.length]!;
    return {
      id: `${this.run}-${number}`,
      workspace,
      paths,
      orderingKey: keys ? `key-${number % keys}` : undefined,
      data: `{"n":${number},${bodies[number % bodies.length]}`,
    };
  }
}
