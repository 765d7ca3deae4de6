import { Database } from '#database/database.js';
import { exposeQueueMetrics } from '#database/queue-metrics.js';
import { assertMigrated } from '#database/schema-version.js';
import { KafkaBatchTransport } from '#kafka/batch-transport.js';
import { Cluster } from '#kafka/cluster.js';
import { exposeLagMetrics } from '#kafka/lag-metrics.js';
import { Publisher } from '#kafka/publisher.js';
import { createApp, listen, serveProbes, type Service } from '#runtime/http-server.js';
import { Readiness } from '#runtime/readiness.js';
import { DispatcherModule } from './dispatcher.module.js';
import { consumerGroups } from './groups.js';
import { PointerTopics } from './pointer-topics.js';
import type { Role } from './roles.js';
import type { DispatcherSettings } from './settings.js';
import { startTracing, tracer } from './tracing/tracing.js';

const DEFAULT_PORT = 3001;

export async function startDispatcher(
  settings: DispatcherSettings,
  roles: readonly Role[],
): Promise<Service> {
  await startTracing(settings);
  const database = new Database(settings.DATABASE_URL);
  const cluster = Cluster.fromSettings(settings);
  const publisher = new Publisher(cluster);
  const app = await createApp(DispatcherModule.forRoles(roles, { database, cluster, publisher }), settings);
  const groups = consumerGroups(cluster.topics, () => app.get(PointerTopics).restore());
  const transport = new KafkaBatchTransport(
    cluster,
    groups.filter(({ name }) => roles.includes(name)),
  );
  app.connectMicroservice({ strategy: transport });
  serveProbes(app);
  exposeQueueMetrics(database);
  exposeLagMetrics(cluster);
  const readiness = app.get(Readiness);
  readiness.add('database', () => assertMigrated(database.general));
  for (const [name, member] of transport.members) readiness.add(name, () => member.assertReady());

  const disconnect = () => Promise.all([publisher.close(), database.close(), tracer?.close()]);
  const url = await listen(app, settings, DEFAULT_PORT).catch(async (error: unknown) => {
    await disconnect();
    throw error;
  });
  await app.startAllMicroservices();

  return {
    url,
    async close() {
      await app.close().finally(disconnect);
    },
  };
}
