import { Injectable } from '@nestjs/common';
import { Database } from '#database/database.js';
import { readPausedSince } from '#database/statements/sending-switch.js';
import { readSystemBacklog } from '#database/statements/system-backlog.js';
import { TICK_MS, readTraffic } from '#database/statements/system-ticks.js';
import { readWorstEndpoints } from '#database/statements/worst-endpoints.js';
import { HOUR_MS, addFigures, noFigures, startOfHour } from '#domain/attempt-figures.js';
import { toMilliseconds } from '#domain/duration.js';
import { maskUrl } from '#domain/masking.js';
import { Cluster } from '#kafka/cluster.js';
import { readLag } from '#kafka/lag.js';
import { reportFault } from '#runtime/log.js';
import { withinTime } from '#runtime/persist.js';
import { toSending } from '../sending/sending.schemas.js';
import { toOutcomes } from '../stats/stats.service.js';
import { briefly } from './brief-cache.js';
import type {
  OverviewQuery,
  OverviewResponse,
  WorstEndpointsQuery,
  WorstEndpointsResponse,
} from './overview.schemas.js';
import { successRateOf, summarize } from './traffic.js';

const STEP_MS = { '15m': TICK_MS, '1h': 60_000, '24h': 900_000 };
const KAFKA_TIMEOUT_MS = 3000;

const iso = (ms: number) => new Date(ms).toISOString();

@Injectable()
export class OverviewService {
  readonly worstEndpoints = briefly((query: WorstEndpointsQuery) => this.readWorst(query));
  private readonly backlog = briefly(() => readSystemBacklog(this.database));
  private readonly lag = briefly(() =>
    withinTime(readLag(this.cluster), KAFKA_TIMEOUT_MS).catch((error: unknown) => {
      reportFault('Cannot read the consumer lag', error);
      return null;
    }),
  );

  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
  ) {}

  async get({ span }: OverviewQuery): Promise<OverviewResponse> {
    const [traffic, backlog, lag, pausedSince] = await Promise.all([
      this.traffic(span),
      this.backlog(),
      this.lag(),
      readPausedSince(this.database.general),
    ]);
    const oldestCreatedAt = backlog.oldestCreatedAt?.toISOString() ?? null;
    return { ...traffic, sending: toSending(pausedSince), backlog: { ...backlog, oldestCreatedAt }, lag };
  }

  private async traffic(
    span: OverviewQuery['span'],
  ): Promise<Omit<OverviewResponse, 'sending' | 'backlog' | 'lag'>> {
    const nowMs = await this.database.now();
    const stepMs = STEP_MS[span];
    const sinceMs = Math.floor(nowMs / stepMs) * stepMs - toMilliseconds(span);
    const liveSinceMs = Math.floor(nowMs / TICK_MS) * TICK_MS - TICK_MS;
    const [steps, live] = await Promise.all([
      readTraffic(this.database.general, sinceMs, stepMs),
      readTraffic(this.database.general, liveSinceMs, TICK_MS),
    ]);

    const series: OverviewResponse['series'] = [];
    for (let ms = sinceMs; ms <= nowMs; ms += stepMs) {
      const step = steps.filter(({ atMs }) => atMs === ms);
      series.push({ at: iso(ms), ...summarize(step, Math.min(stepMs, nowMs - ms)) });
    }
    return {
      at: iso(nowMs),
      now: summarize(live, nowMs - liveSinceMs),
      total: summarize(steps, nowMs - sinceMs),
      stepSeconds: stepMs / 1000,
      series,
    };
  }

  private async readWorst({ hours, limit }: WorstEndpointsQuery): Promise<WorstEndpointsResponse> {
    const sinceMs = startOfHour(await this.database.now()) - hours * HOUR_MS;
    const endpoints = await readWorstEndpoints(this.database.general, sinceMs, limit);
    const data = endpoints.map(({ hours, url, failingSince, ...endpoint }) => {
      const figures = hours.reduce(addFigures, noFigures());
      return {
        ...endpoint,
        url: maskUrl(url),
        failingSince: failingSince?.toISOString() ?? null,
        successRate: successRateOf(figures),
        ...toOutcomes(figures),
      };
    });
    return { since: iso(sinceMs), data };
  }
}
