import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { addEndpointHours, type EndpointHour } from '#database/statements/endpoint-hours.js';
import { addDuration, addFigures, noFigures, startOfHour } from '#domain/attempt-figures.js';
import { reportFault } from '#runtime/log.js';
import { Routine } from '#runtime/routine.js';
import { isSuccess, type Outcome } from './outcome.js';

const INTERVAL_MS = 1000;

/** Sums up recorded outcomes in memory, and adds them to the hourly figures once a second. */
@Injectable()
export class Tally implements OnModuleInit {
  private readonly routine = new Routine('save the hourly figures', INTERVAL_MS, () => this.flush());
  /** By endpoint. There is more than one only around the turn of an hour. */
  private readonly unsaved = new Map<string, EndpointHour[]>();

  constructor(private readonly database: Database) {}

  onModuleInit(): void {
    this.routine.start();
  }

  add(outcomes: Outcome[]): void {
    for (const outcome of outcomes) {
      if (outcome.isTest) continue;
      const figures = this.figuresOf(outcome.endpoint, startOfHour(outcome.startedAtMs));
      addDuration(figures, outcome.durationMs);
      if (isSuccess(outcome)) figures.succeeded++;
      else {
        figures.failed++;
        if (!outcome.retry) figures.exhausted++;
      }
    }
  }

  /** To be called after the last outcome. */
  async close(): Promise<void> {
    await this.routine.stop();
    await this.flush().catch((error: unknown) => reportFault('Cannot save the last hourly figures', error));
  }

  private figuresOf(endpoint: string, hourMs: number): EndpointHour {
    let hours = this.unsaved.get(endpoint);
    if (!hours) this.unsaved.set(endpoint, (hours = []));
    for (const hour of hours) if (hour.hourMs === hourMs) return hour;
    const hour = { endpoint, hourMs, ...noFigures() };
    hours.push(hour);
    return hour;
  }

  private async flush(): Promise<void> {
    if (this.unsaved.size === 0) return;
    const hours = [...this.unsaved.values()].flat();
    this.unsaved.clear();
    try {
      await addEndpointHours(this.database.hot, hours);
    } catch (error) {
      for (const hour of hours) addFigures(this.figuresOf(hour.endpoint, hour.hourMs), hour);
      throw error;
    }
  }
}
