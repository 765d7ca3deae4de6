import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { readBacklog } from '#database/statements/backlog.js';
import { readEndpointHours } from '#database/statements/endpoint-hours.js';
import {
  HOUR_MS,
  addFigures,
  durationsOf,
  noFigures,
  startOfHour,
  type Figures,
} from '#domain/attempt-figures.js';
import { EndpointsService } from '../endpoints/endpoints.service.js';
import { Problem } from '../problems/problem.js';
import type { Outcomes, StatsQuery, StatsResponse } from './stats.schemas.js';

const DEFAULT_HOURS = 24;
const MOST_DAYS = 31;

@Injectable()
export class StatsService {
  constructor(
    private readonly database: Database,
    private readonly endpoints: EndpointsService,
  ) {}

  async get(workspaceId: string, id: string, query: StatsQuery): Promise<StatsResponse> {
    await this.endpoints.requireEverExisted(workspaceId, id);
    const span = wholeHours(query, await this.database.now());
    const backlog = (await readBacklog(this.database.hot, id))[0]!;
    const stored = await readEndpointHours(this.database.general, id, span);

    const byHour = new Map(stored.map((figures) => [figures.hourMs, figures]));
    const hours: StatsResponse['hours'] = [];
    for (let ms = span.sinceMs; ms < span.untilMs; ms += HOUR_MS) {
      hours.push({ hour: new Date(ms).toISOString(), ...toOutcomes(byHour.get(ms) ?? noFigures()) });
    }
    return {
      backlog: { ...backlog, oldestCreatedAt: backlog.oldestCreatedAt?.toISOString() ?? null },
      since: new Date(span.sinceMs).toISOString(),
      until: new Date(span.untilMs).toISOString(),
      total: toOutcomes(stored.reduce(addFigures, noFigures())),
      hours,
    };
  }
}

/** The hours that the query touches, up to the present one. */
function wholeHours({ since, until }: StatsQuery, nowMs: number): { sinceMs: number; untilMs: number } {
  const untilMs = startOfHour(Math.min(until ? until.getTime() - 1 : Infinity, nowMs)) + HOUR_MS;
  const sinceMs = since ? Math.min(startOfHour(since.getTime()), untilMs) : untilMs - DEFAULT_HOURS * HOUR_MS;
  // A span that starts within an hour touches one more.
  if (untilMs - sinceMs > (MOST_DAYS * 24 + 1) * HOUR_MS) {
    throw Problem.inField('since', `must be at most ${MOST_DAYS} days before until`);
  }
  return { sinceMs, untilMs };
}

export function toOutcomes(figures: Figures): Outcomes {
  const { succeeded, failed, exhausted } = figures;
  return { succeeded, failed, exhausted, durationMs: durationsOf(figures) };
}
