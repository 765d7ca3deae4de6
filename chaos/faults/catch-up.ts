import { until } from '../../test/support/until.js';
import { now } from '../ledger.js';
import type { Rig } from '../rig/rig.js';

const MISSED_EVENTS = 30;
const WITHIN_MS = 90_000;

/** An ordered endpoint fails until it is disabled, misses more events, and is enabled with `catchUp`. */
export async function disableAndCatchUp({ api, customers, receiver, ledger }: Rig): Promise<string> {
  const { id, workspace } = [...customers.endpoints.values()].find(
    ({ behaviour }) => behaviour === 'fragile',
  )!;
  const get = (path: string) => api.ok('GET', path, { workspace });

  receiver.down.add(id);
  const isDisabled = async () => (await get(`/endpoints/${id}`)).status === 'DISABLED_FAILING';
  await until('the endpoint to be disabled', isDisabled, WITHIN_MS);
  const firstMissed = ledger.events.length;
  const missed = () =>
    ledger.events.slice(firstMissed).filter((event) => event.isAcknowledged && event.endpoints.includes(id));
  await until('it to miss some events', () => missed().length >= MISSED_EVENTS, WITHIN_MS);
  receiver.down.delete(id);

  ledger.catchUps.push({ endpoint: id, enabledAt: now() });
  let { job } = await api.ok('POST', `/endpoints/${id}/enable`, { workspace, body: { catchUp: true } });
  await until(
    'its job to end',
    async () => (job = await get(`/jobs/${job.id}`)).status !== 'RUNNING',
    WITHIN_MS,
  );
  if (job.status !== 'SUCCEEDED') throw new Error(`The job ended as ${job.status}: ${job.error}`);
  return `${job.counts.recovered} recovered, ${job.counts.replayed} replayed`;
}
