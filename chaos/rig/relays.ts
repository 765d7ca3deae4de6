import { fileURLToPath } from 'node:url';
import { hookrail } from '../../test/support/hookrail-process.js';
import { until } from '../../test/support/until.js';
import type { Ledger } from '../ledger.js';
import { READY_WITHIN_MS, type Member } from './fleet.js';
import { startKafkaProxy } from './kafka-proxy.js';
import { startPostgresProxy } from './postgres-proxy.js';

const PROGRAM = fileURLToPath(new URL('relay-process.js', import.meta.url));

export interface Relay extends Pick<Member, 'postgres' | 'kafka'> {
  name: string;
  process: ReturnType<typeof hookrail>;
  output: string;
}

/** The processes that relay the shop's outbox, each with its own ways to PostgreSQL and Kafka. */
export class Relays {
  readonly running = new Set<Relay>();
  /** Those that have ended, too. */
  readonly everyone: Relay[] = [];

  constructor(
    private readonly env: { DATABASE_URL: string; KAFKA_BROKERS: string; HOOKRAIL_TOPIC_PREFIX: string },
    private readonly ledger: Ledger,
  ) {}

  async add(): Promise<void> {
    const postgres = await startPostgresProxy(this.env.DATABASE_URL);
    const kafka = await startKafkaProxy(this.env.KAFKA_BROKERS);
    const env = { ...this.env, DATABASE_URL: postgres.url, KAFKA_BROKERS: kafka.brokers };
    const name = `relay #${this.everyone.length + 1}`;
    const relay = { name, postgres, kafka, process: hookrail([], env, { cli: PROGRAM }), output: '' };
    this.everyone.push(relay);
    this.running.add(relay);
    relay.process.all.on('data', (chunk) => (relay.output += chunk));
    void relay.process.then(({ exitCode }) => {
      for (const proxy of [postgres, kafka]) proxy.close();
      if (this.running.delete(relay)) this.ledger.incidents.push(`${name} ended unasked (${exitCode})`);
    });
    await until(`${name} to start`, () => relay.output.includes('Relaying'), READY_WITHIN_MS);
  }

  /** `kill -9`. The signal has been sent when this returns. */
  kill(relay: Relay): void {
    this.running.delete(relay);
    relay.process.kill('SIGKILL');
  }

  async close(): Promise<void> {
    for (const relay of this.running) this.kill(relay);
    await Promise.all(this.everyone.map((relay) => relay.process));
  }
}
