import type { Role } from '../../apps/dispatcher/src/roles.js';
import { startServer, type Environment, type Server } from '../../test/support/hookrail-process.js';
import { until } from '../../test/support/until.js';
import { now, type Ledger } from '../ledger.js';
import { startKafkaProxy } from './kafka-proxy.js';
import { startPostgresProxy } from './postgres-proxy.js';

export const READY_WITHIN_MS = 90_000;

export type Job = Role | 'api';

/** One process, with its own ways to PostgreSQL and Kafka. */
export interface Member {
  number: number;
  jobs: readonly Job[];
  server: Server;
  postgres: Awaited<ReturnType<typeof startPostgresProxy>>;
  kafka: Awaited<ReturnType<typeof startKafkaProxy>>;
}

export const nameOf = ({ number, jobs }: Member): string =>
  `${jobs.length > 1 ? 'dispatcher' : jobs[0]} #${number}`;

/** Hookrail's processes. Whichever is ended gets a replacement with the same jobs, in the same place. */
export class Fleet {
  readonly members: Member[] = [];
  /** Those that have ended, too. */
  readonly everyone: Member[] = [];
  private readonly dismissed = new Set<Member>();
  private started = 0;

  constructor(
    private readonly env: Environment & { DATABASE_URL: string; KAFKA_BROKERS: string },
    private readonly ledger: Ledger,
    private readonly cli: string | undefined,
  ) {}

  get api(): Member {
    return this.doing('api')[0]!;
  }

  doing(job: Job): Member[] {
    return this.members.filter(({ jobs }) => jobs.includes(job));
  }

  async start(layout: readonly (readonly Job[])[]): Promise<void> {
    this.members.push(...(await Promise.all(layout.map((jobs) => this.launch(jobs)))));
    await this.ready();
  }

  async ready(): Promise<void> {
    for (const member of this.members) {
      await until(`${nameOf(member)} to be ready`, member.server.isReady, READY_WITHIN_MS);
    }
  }

  /** `kill -9`. The signal has been sent when this returns. */
  kill(member: Member): void {
    this.dismissed.add(member);
    member.server.signal('SIGKILL');
    this.ledger.interruptions.push({ process: member.number, from: now(), to: now() });
  }

  /** SIGTERM, after which it has to drain and exit with 0. */
  async stop(member: Member): Promise<void> {
    this.dismissed.add(member);
    member.server.signal('SIGTERM');
    let exit: { code: number | undefined } | undefined;
    void member.server.exited.then((code) => (exit = { code }));
    const { code } = await until(`${nameOf(member)} to exit`, () => exit).then((ended) => ended!);
    if (code !== 0) this.ledger.incidents.push(`${nameOf(member)} answered SIGTERM with exit code ${code}`);
  }

  /** Resolves once the replacement listens. It may not be ready yet. */
  async replace(member: Member, settings?: Environment): Promise<Member> {
    await member.server.exited;
    return (this.members[this.members.indexOf(member)] = await this.launch(member.jobs, settings));
  }

  async close(): Promise<void> {
    for (const member of this.everyone) this.dismissed.add(member);
    await Promise.all(this.everyone.map(({ server }) => server.kill()));
  }

  private async launch(jobs: readonly Job[], settings?: Environment): Promise<Member> {
    const number = ++this.started;
    const postgres = await startPostgresProxy(this.env.DATABASE_URL);
    const kafka = await startKafkaProxy(this.env.KAFKA_BROKERS);
    const closeProxies = () => [postgres, kafka].forEach((proxy) => proxy.close());
    const env = {
      ...this.env,
      DATABASE_URL: postgres.url,
      KAFKA_BROKERS: kafka.brokers,
      // Tells the receiver which process a request is from.
      HOOKRAIL_HEADER_PREFIX: `x-process-${number}-`,
      ...settings,
    };
    const args = jobs.includes('api') ? ['api'] : ['dispatcher', '--roles', jobs.join()];
    const server = await startServer(args, env, { cli: this.cli }).catch((error: unknown) => {
      closeProxies();
      throw error;
    });

    const member = { number, jobs, server, postgres, kafka };
    this.everyone.push(member);
    void server.exited.then((code) => {
      closeProxies();
      if (!this.dismissed.has(member))
        this.ledger.incidents.push(`${nameOf(member)} ended unasked (${code})`);
    });
    return member;
  }
}
