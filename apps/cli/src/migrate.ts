import { Database } from '#database/database.js';
import { migrateTables } from '#database/migrations.js';
import { setPartitionCount } from '#database/statements/delivery-partitions.js';
import { ensurePartitions } from '#database/time-partitions.js';
import { Cluster } from '#kafka/cluster.js';
import { countDeliveryPartitions, ensureTopics } from '#kafka/ensure-topics.js';
import { describeError } from '#runtime/log.js';
import { readSettings, type Settings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';

const unusedSettings = ['HOOKRAIL_OPERATOR_KEY', 'HOOKRAIL_ENCRYPTION_KEY'] as const;
type MigrateSettings = Omit<Settings, (typeof unusedSettings)[number]>;

export async function migrate(settings: MigrateSettings): Promise<void> {
  const database = new Database(settings.DATABASE_URL);
  try {
    await migrateTables(settings.DATABASE_URL, async () => {
      await setPartitionCount(database.general, await prepareTopics(settings));
      await ensurePartitions(database);
    });
  } finally {
    await database.close();
  }
}

export async function migrateCommand(): Promise<void> {
  await migrate(readSettings(process.env, unusedSettings));
  console.log('Tables and topics are up to date');
}

/** Returns how many partitions the deliveries topic has. */
async function prepareTopics(settings: MigrateSettings): Promise<number> {
  const cluster = Cluster.fromSettings(settings);
  try {
    await ensureTopics(cluster, settings);
    return await countDeliveryPartitions(cluster);
  } catch (error) {
    const cause: unknown = (error as Partial<AggregateError>).errors?.[0] ?? error;
    throw new UserError(`Cannot prepare the topics at KAFKA_BROKERS: ${describeError(cause).message}`);
  }
}
