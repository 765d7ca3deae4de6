import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/until.js';
import { now, type ReceivedRequest } from '../ledger.js';
import type { Member } from './fleet.js';
import type { Rig } from './rig.js';

const RECOVERY_LIMIT_MS = 90_000;
/** Longer than a lease and the sweep's grace together. */
const STUCK_AFTER_MS = 18_000;

/**
 * Resolves once every healthy endpoint has got an event that is published from now on. Between them, they
 * use every partition of the events and deliveries topics.
 */
export async function flowing({ ledger, customers, receiver, load }: Rig): Promise<void> {
  const firstNew = ledger.events.length;
  const healthy = [...customers.endpoints.values()].filter(({ behaviour }) => behaviour === 'healthy');
  const waiting = new Set(healthy.map(({ id }) => id));
  const note = ({ event, endpoint }: ReceivedRequest) => {
    if (event >= firstNew && !load.sentIndirectly.has(event)) waiting.delete(endpoint);
  };
  receiver.on('request', note);
  await until('new events to reach every endpoint', () => waiting.size === 0, RECOVERY_LIMIT_MS).finally(() =>
    receiver.off('request', note),
  );
}

/** Resolves once every process is ready, the backlogs are gone and the API takes events. */
export async function recovered(rig: Rig): Promise<void> {
  const { acknowledgedByApi } = rig.load;
  await rig.fleet.ready();
  await flowing(rig);
  await rig.shop.relayed();
  await until(
    'the API to take events',
    () => rig.load.acknowledgedByApi > acknowledgedByApi,
    RECOVERY_LIMIT_MS,
  );
}

/** Call it as a process dies or freezes. It notes how long that process's partitions then stand still. */
export async function timeTakeover(rig: Rig, victim: Member): Promise<void> {
  if (victim.jobs.every((job) => job === 'api' || job === 'housekeeping')) return;
  const from = now();
  // The sweep stands in for a ladder that has stopped, so only its group can tell that it moves again.
  const ladderJoins = () =>
    rig.fleet.everyone.reduce(
      (sum, { server }) => sum + server.output().split('The ladder has joined').length - 1,
      0,
    );
  const joinsBefore = ladderJoins();
  await flowing(rig);
  if (victim.jobs.includes('ladder')) {
    await until(
      "the ladder's partitions to be taken over",
      () => ladderJoins() > joinsBefore,
      RECOVERY_LIMIT_MS,
    );
  }
  rig.ledger.takeoversMs.push(now() - from);
}

/** After the load has stopped, resolves once all is routed and finished, or nothing moves any more. */
export async function settled({ cluster, database, shop, ledger }: Rig): Promise<void> {
  await shop.relayed().catch((error: Error) => ledger.incidents.push(error.message));
  const ends = await cluster.withAdmin((admin) => admin.fetchTopicOffsets(cluster.topics.events));
  const published = ends.reduce((sum, { high }) => sum + Number(high), 0);
  let last = '';
  for (let movedAt = now(); now() - movedAt < STUCK_AFTER_MS; await sleep(250)) {
    const { rows } = await database.query<{ routed: number; open: number }>(
      `select (select sum(next_offset)::int from hookrail.topic_offsets) as routed,
         count(*)::int as open, sum(attempt_count) as attempts from hookrail.open_deliveries`,
    );
    if (rows[0]!.routed >= published && rows[0]!.open === 0) return;
    if (JSON.stringify(rows) !== last) [last, movedAt] = [JSON.stringify(rows), now()];
  }
}
