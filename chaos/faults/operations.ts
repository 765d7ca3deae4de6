import { setTimeout as sleep } from 'node:timers/promises';
import { hookrail } from '../../test/support/hookrail-process.js';
import { until } from '../../test/support/until.js';
import { nameOf } from '../rig/fleet.js';
import type { Rig } from '../rig/rig.js';

const SHIFTED_CLOCK = new URL('../rig/shifted-clock.js', import.meta.url).href;
/** Long enough for a retry to pass through each rung in use. */
const SHIFTED_WORK_MS = 6000;

export async function rollingRestart({ fleet }: Rig): Promise<string> {
  for (const member of fleet.members.slice()) {
    await fleet.stop(member);
    await (await fleet.replace(member)).server.ready();
  }
  return `${fleet.members.length} processes`;
}

/** The dispatcher stays on, with its wrong clock, until another fault ends it. */
export const shiftClock = (shiftMs: number) => async (rig: Rig) => {
  const { fleet, ledger } = rig;
  const member = rig.random.pick(fleet.members.filter(({ jobs }) => jobs.length > 1));
  await fleet.stop(member);
  const settings = { NODE_OPTIONS: `--import=${SHIFTED_CLOCK}`, CLOCK_SHIFT_MS: String(shiftMs) };
  const shifted = await fleet.replace(member, settings);

  const loggedAt = Date.parse(/"time":"([^"]+)"/.exec(shifted.server.output())![1]!);
  if (Math.abs(loggedAt - Date.now() - shiftMs) > 60_000) throw new Error('The clock was not shifted');
  const hasSent = () => ledger.requests.slice(-500).some(({ sender }) => sender === shifted.number);
  await until(`${nameOf(shifted)} to send`, hasSent);
  await sleep(SHIFTED_WORK_MS);
  return nameOf(shifted);
};

/** New customers follow, since an endpoint keeps the partition that it has. */
export async function addPartitions({ env, customers, receiver, load, shop }: Rig): Promise<string> {
  load.keys.expectNewPartitions();
  await shop.relayed();
  const partitions = Number(env.HOOKRAIL_PARTITIONS) + 2;
  env.HOOKRAIL_PARTITIONS = String(partitions);
  const { exitCode, all } = await hookrail(['migrate'], env);
  if (exitCode !== 0) throw new Error(`hookrail migrate failed: ${all}`);
  load.reconnect();
  await customers.add(partitions, () => receiver.listen());
  return `to ${partitions}`;
}
