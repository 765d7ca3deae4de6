import { Database } from '#database/database.js';
import { migrateTables } from '#database/migrations.js';
import { countKnownPartitions, setPartitionCount } from '#database/statements/delivery-partitions.js';
import { ensurePartitions } from '#database/time-partitions.js';
import { Cluster } from '#kafka/cluster.js';
import { countDeliveryPartitions, ensureTopics } from '#kafka/ensure-topics.js';
import { explainKafkaFailure } from '#kafka/failure-advice.js';
import { planTopics } from '#kafka/topic-plan.js';
import { readSettings, type Settings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';

const unusedSettings = ['HOOKRAIL_OPERATOR_KEY', 'HOOKRAIL_ENCRYPTION_KEY'] as const;
type MigrateSettings = Omit<Settings, (typeof unusedSettings)[number]>;

export async function migrate(settings: MigrateSettings, { topics = true } = {}): Promise<void> {
  const database = new Database(settings.DATABASE_URL);
  try {
    await migrateTables(settings.DATABASE_URL, async () => {
      const count = await (topics ? prepareTopics(settings) : inspectTopics(settings)).catch(refuse);
      // Until the topic is there, one partition is all that it is sure to have.
      await setPartitionCount(
        database.general,
        count ?? ((await countKnownPartitions(database.general)) || 1),
      );
      await ensurePartitions(database);
    });
  } finally {
    await database.close();
  }
}

export async function migrateCommand(options: { topics: boolean }): Promise<void> {
  await migrate(readSettings(process.env, unusedSettings), options);
  console.log(options.topics ? 'Tables and topics are up to date' : 'Tables are up to date');
}

/** Returns how many partitions the deliveries topic has. */
async function prepareTopics(settings: MigrateSettings): Promise<number> {
  const cluster = Cluster.fromSettings(settings);
  await ensureTopics(cluster, settings);
  return countDeliveryPartitions(cluster);
}

/** The same, if that topic exists, and with no change to any. */
async function inspectTopics(settings: MigrateSettings): Promise<number | undefined> {
  const cluster = Cluster.fromSettings(settings);
  const existing = await cluster.withAdmin((admin) => admin.listTopics());
  const missing = planTopics(cluster.topics, settings)
    .map(({ topic }) => topic)
    .filter((topic) => !existing.includes(topic));
  if (missing.length > 0) {
    console.error(
      `Missing, or hidden from this user: ${missing.join(', ')}. ` +
        'Create what `hookrail migrate --print` lists, then run this again.',
    );
  }
  return missing.includes(cluster.topics.deliveries) ? undefined : countDeliveryPartitions(cluster);
}

function refuse(error: unknown): never {
  const { cause, fix = '' } = explainKafkaFailure(error);
  throw new UserError(`Cannot prepare the topics at KAFKA_BROKERS: ${cause}. ${fix}`.trim());
}
