import { Pool } from '#database/database.js';
import { Cluster } from '#kafka/cluster.js';
import { readSettings } from '#runtime/settings.js';
import { migrate } from '../../apps/cli/src/migrate.js';
import { apiClient } from '../../test/support/api-client.js';
import { openServiceDatabase } from '../../test/support/outbox.js';
import { freshSettings } from '../../test/support/stack.js';
import { Ledger } from '../ledger.js';
import { Random } from '../random.js';
import { Customers, WAITS_MS } from './customers.js';
import { Fleet, type Job } from './fleet.js';
import { Load } from './load.js';
import { Receiver } from './receiver.js';
import { Relays } from './relays.js';
import type { Services } from './services.js';
import { Shop } from './shop.js';

const PARTITIONS = 6;

export interface RigOptions {
  seed: number;
  services: Services;
  /** The jobs of each process. */
  layout: readonly (readonly Job[])[];
  /** The command of another build. */
  cli?: string;
}

/** An installation with its customers, ready for load and faults. */
export async function startRig({ seed, services, layout, cli }: RigOptions) {
  const env = await freshSettings({ ...services, settings: { HOOKRAIL_PARTITIONS: String(PARTITIONS) } });
  await migrate(readSettings(env));

  const ledger = new Ledger(WAITS_MS);
  const cluster = Cluster.fromSettings(readSettings(env));
  const fleet = new Fleet(env, ledger, cli);
  const api = apiClient(() => fleet.api.server.url, env.HOOKRAIL_OPERATOR_KEY);
  const customers = new Customers(api, ledger);
  const { DATABASE_URL: shopUrl } = await freshSettings(services);
  const shop = new Shop(await openServiceDatabase(shopUrl), env.KAFKA_BROKERS);
  const { KAFKA_BROKERS, HOOKRAIL_TOPIC_PREFIX } = env;
  const relays = new Relays({ DATABASE_URL: shopUrl, KAFKA_BROKERS, HOOKRAIL_TOPIC_PREFIX }, ledger);
  const rig = {
    env,
    services,
    ledger,
    cluster,
    fleet,
    api,
    customers,
    shop,
    relays,
    database: new Pool({ connectionString: env.DATABASE_URL, max: 1 }),
    receiver: new Receiver(customers, ledger),
    load: new Load(cluster, api, shop, customers, ledger, new Random(seed, 'load')),
    random: new Random(seed, 'victims'),
    async [Symbol.asyncDispose]() {
      await Promise.all([fleet.close(), relays.close()]);
      rig.receiver.close();
      await Promise.allSettled([rig.load.stop(), rig.database.end()]);
      await shop.database.destroy();
    },
  };

  try {
    await Promise.all([fleet.start(layout), relays.add(), relays.add()]);
    await customers.defineCatalogAndPolicy();
    await customers.add(PARTITIONS, () => rig.receiver.listen());
    return rig;
  } catch (error) {
    await rig[Symbol.asyncDispose]();
    throw error;
  }
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
