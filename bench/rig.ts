import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../test/support/hookrail-process.js';
import { startOwnServices } from '../test/support/own-services.js';
import { startStack } from '../test/support/stack.js';
import { until } from '../test/support/until.js';
import { startCustomers, type Wishes } from './customers.js';
import { bareIntake, httpIntake, kafkaIntake, type Intake } from './intakes.js';
import { Load, type Audience, type Content } from './load.js';
import type { Manner } from './sink.js';
import { cpuMicroseconds, peakMegabytes, resetPeakMemory } from './usage.js';

export interface Run extends Content {
  via: 'bare' | 'kafka' | 'http' | Intake;
  audiences: Audience[];
  events: number;
  /** Without it, events are published as fast as they are taken. */
  perSecond?: number;
  /** Whether an earlier run serves as its warm-up. */
  isWarm?: boolean;
  /** Runs after the warm-up and before the clock starts. */
  prepare?: () => Promise<unknown>;
}

/** Hookrail on default settings, with a Kafka and a PostgreSQL of its own, and a receiver. */
export async function startRig(settings: Environment = {}) {
  const services = await startOwnServices({});
  const customers = await startCustomers();
  const { sink, origin } = customers;
  const stack = await startStack({
    ...services.addresses,
    settings: { HOOKRAIL_PARTITIONS: undefined, ...customers.settings, ...settings },
  });
  const intakes = { bare: bareIntake(origin), kafka: kafkaIntake(stack), http: httpIntake(stack) };
  const toClose: Pick<Intake, 'close'>[] = Object.values(intakes);

  const cpu = () => ({
    dispatcher: cpuMicroseconds(stack.dispatcher.pid),
    api: cpuMicroseconds(stack.api.pid),
    postgres: cpuMicroseconds(services.postgres.pid!),
    kafka: cpuMicroseconds(services.kafka.pid!),
  });
  function cpuSince(before: ReturnType<typeof cpu>, per: number) {
    const used = Object.entries(cpu()).map(([part, now]) => [
      part,
      (now - before[part as keyof typeof before]) / per,
    ]);
    return Object.fromEntries(used) as typeof before;
  }

  async function stored() {
    const [{ bytes, wal }] = await stack.sql(
      `select sum(pg_total_relation_size(oid)) as bytes, pg_current_wal_lsn() - '0/0' as wal from pg_class
       where relnamespace = 'hookrail'::regnamespace and relkind = 'r' and relname <> 'open_deliveries'`,
    );
    return { bytes: Number(bytes), wal: Number(wal) };
  }

  /** A rate counts only with its log complete. */
  async function assertLogged(audiences: Audience[], since: Date, deliveries: number) {
    const logged = async () => {
      const [{ count }] = await stack.sql(
        `select count(*)::int from hookrail.finished_deliveries delivery
         where status = 'SUCCEEDED' and response_status = 200 and delivery.created_at >= $2
           and endpoint_id in (select id from hookrail.endpoints where workspace_id = any($1))`,
        [audiences.map(({ workspace }) => workspace), since],
      );
      return count === deliveries;
    };
    await until(`all ${deliveries} deliveries to be in the log`, logged);
  }

  return {
    stack,
    sink,
    peakMegabytes: () => peakMegabytes(stack.dispatcher.pid),
    load: (audiences: Audience[], content?: Content) => new Load(sink, intakes.kafka, audiences, content),
    closeAtEnd: (intake: Intake) => (toClose.push(intake), intake),
    audiences: (workspaces: number, endpoints: number, manner: Manner, wishes?: Wishes) =>
      customers.register(stack, workspaces, endpoints, manner, wishes),

    async measure({ via, audiences, events, perSecond, isWarm, prepare, ...content }: Run) {
      const load = new Load(sink, typeof via === 'string' ? intakes[via] : via, audiences, content);
      const fanOut = audiences[0]!.paths.length;
      const deliveries = events * fanOut;
      const warmUp = isWarm ? 0 : Math.max(audiences.length, Math.round(events / 5));
      sink.reset();
      await load.flood(warmUp);
      await sink.arrivals(warmUp * fanOut);
      await sleep(1000);
      await prepare?.();

      sink.reset();
      resetPeakMemory(stack.dispatcher.pid);
      const before = { stored: await stored(), cpu: cpu(), date: new Date(), time: performance.now() };
      await (perSecond ? load.pace(events, perSecond) : load.flood(events));
      await sink.arrivals(deliveries);
      const cpuEach = cpuSince(before.cpu, deliveries);
      if (via !== 'bare') await assertLogged(audiences, before.date, deliveries);

      const after = await stored();
      const latencies = Float64Array.from(sink.latencies).sort();
      return {
        perSecond: (deliveries * 1000) / (sink.lastArrival - before.time),
        arrivingSeconds: (sink.lastArrival - sink.arrivedAt[0]!) / 1000,
        p50: latencies[Math.floor(0.5 * (deliveries - 1))]!,
        p99: latencies[Math.floor(0.99 * (deliveries - 1))]!,
        ...cpuEach,
        megabytes: peakMegabytes(stack.dispatcher.pid),
        storedBytes: (after.bytes - before.stored.bytes) / deliveries,
        walBytes: (after.wal - before.stored.wal) / deliveries,
      };
    },

    /** The share of a core that each part uses, in percent, with nothing to do. */
    async idle(ms: number) {
      const before = cpu();
      await sleep(ms);
      return cpuSince(before, ms * 10);
    },

    async [Symbol.asyncDispose]() {
      await Promise.all(toClose.map((intake) => intake.close()));
      await stack[Symbol.asyncDispose]();
      await customers.close();
      await services[Symbol.asyncDispose]();
    },
  };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
export type Measurement = Awaited<ReturnType<Rig['measure']>>;
