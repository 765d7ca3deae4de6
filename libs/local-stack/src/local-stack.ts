import { resolve } from 'node:path';
import { claimFolder } from './claim.js';
import { type KafkaOptions, type LocalKafka, startKafka } from './kafka.js';
import { type LocalPostgres, type PostgresOptions, startPostgres } from './postgres.js';
import type { StartOptions } from './start-options.js';

/** A service's own options, or whether to start it at all. */
type Wanted<Options> = boolean | Omit<Options, keyof StartOptions>;

export interface LocalStackOptions extends StartOptions {
  kafka?: Wanted<KafkaOptions>;
  postgres?: Wanted<PostgresOptions>;
}

export interface LocalStack {
  readonly kafka?: LocalKafka;
  readonly postgres?: LocalPostgres;
  stop(): Promise<void>;
}

export type FullLocalStack = Required<LocalStack>;

/** Starts Kafka and PostgreSQL side by side. If one fails, the other is stopped. */
export function startLocalStack(
  options: LocalStackOptions & { kafka?: true | object; postgres?: true | object },
): Promise<FullLocalStack>;
export function startLocalStack(options: LocalStackOptions): Promise<LocalStack>;
export async function startLocalStack(options: LocalStackOptions): Promise<LocalStack> {
  const { kafka: wantedKafka = true, postgres: wantedPostgres = true, ...shared } = options;
  // Without a claim on the whole, two stacks could each win one service and both fail.
  const claim = await claimFolder(resolve(options.dir));
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(options.signal ? [options.signal] : [])]);

  async function startIfWanted<Own extends object, Started>(
    wanted: boolean | Own,
    start: (options: StartOptions) => Promise<Started>,
  ): Promise<Started | undefined> {
    if (wanted === false) return undefined;
    try {
      return await start({ ...shared, ...(wanted === true ? {} : wanted), signal });
    } catch (error) {
      failure.abort(error);
      return undefined;
    }
  }

  const [kafka, postgres] = await Promise.all([
    startIfWanted(wantedKafka, startKafka),
    startIfWanted(wantedPostgres, startPostgres),
  ]);

  async function stop() {
    await Promise.all([kafka?.stop(), postgres?.stop()]);
    await claim.release();
  }

  if (failure.signal.aborted) {
    await stop();
    throw failure.signal.reason;
  }
  return { kafka, postgres, stop };
}
