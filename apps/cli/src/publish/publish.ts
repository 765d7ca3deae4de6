import type { Catalog } from '#domain/catalog.js';
import { Cluster } from '#kafka/cluster.js';
import { describePublishFailure } from '#kafka/publish-failure.js';
import { Publisher } from '#kafka/publisher.js';
import { readSettings, type Settings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';
import { counted } from '../counted.js';
import { describeFault, inputName, readInput } from '../input/read-input.js';
import { Spool } from '../input/spool.js';
import { withProgress } from '../progress.js';
import { stopSignal } from '../stop-signal.js';
import { checkEvents, type CheckedEvent } from './check-events.js';

const MOST_FAULTS_SHOWN = 20;

const events = (count: number) => counted(count, 'event');

/** Checks the whole of the file, or of standard input, and only then publishes it. */
export async function publish(argument: string | undefined): Promise<void> {
  const file = argument === '-' ? undefined : argument;
  const settings = readSettings(process.env, [
    'HOOKRAIL_OPERATOR_KEY',
    'HOOKRAIL_ENCRYPTION_KEY',
    ...(process.env.DATABASE_URL?.trim() ? [] : (['DATABASE_URL'] as const)),
  ]);
  const { DATABASE_URL } = settings as Partial<Settings>;
  const catalog = DATABASE_URL ? await (await import('./catalog.js')).readCatalog(DATABASE_URL) : undefined;
  if (file === undefined && process.stdin.isTTY) console.error('Type events as JSON, then Ctrl-D.');

  const spool = new Spool<CheckedEvent>(({ key, value }) => value.length + Buffer.byteLength(key));
  try {
    await checkInto(spool, file, catalog);
    if (spool.count === 0) console.error(`There are no events in ${inputName(file)}.`);
    await send(spool, settings);
    console.log(`Published ${events(spool.count)}`);
  } finally {
    await spool.close();
  }
}

async function checkInto(
  spool: Spool<CheckedEvent>,
  file: string | undefined,
  catalog?: Catalog,
): Promise<void> {
  const faults: string[] = [];
  await withProgress(
    (count) => `Checking: ${events(count)}`,
    async (report) => {
      let count = 0;
      for await (const result of checkEvents(readInput(file), catalog)) {
        report(++count);
        if ('message' in result) faults.push(describeFault(file, result));
        else if (faults.length === 0) await spool.add(result);
        if (faults.length === MOST_FAULTS_SHOWN) break;
      }
    },
  );
  if (faults.length === MOST_FAULTS_SHOWN) faults.push(`Checking stopped at ${MOST_FAULTS_SHOWN} faults.`);
  if (faults.length > 0) throw new UserError([...faults, 'Nothing was published.'].join('\n'));
}

async function send(
  spool: Spool<CheckedEvent>,
  settings: Pick<Settings, 'KAFKA_BROKERS' | 'HOOKRAIL_TOPIC_PREFIX'>,
) {
  const cluster = Cluster.fromSettings(settings);
  const topic = cluster.topics.events;
  const publisher = new Publisher(cluster);
  const stopping = stopSignal();
  let published = 0;

  const failure = (why: string, line: number) =>
    new UserError(
      `${why}. Published ${published} of ${events(spool.count)}; unconfirmed from line ${line} on.`,
    );

  await withProgress(
    (count) => `Publishing: ${count} of ${events(spool.count)}`,
    async (report) => {
      for await (const batch of spool.batches()) {
        const { line } = batch[0]!;
        if (stopping.aborted) throw failure('Interrupted', line);
        await publisher.publish(batch.map(({ key, value }) => ({ topic, key, value }))).catch((error) => {
          throw failure(describePublishFailure(error, settings.KAFKA_BROKERS, topic), line);
        });
        report((published += batch.length));
      }
    },
  ).finally(() => publisher.close());
}
