import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/until.js';
import { now } from '../ledger.js';
import type { Relay } from '../rig/relays.js';
import type { Rig } from '../rig/rig.js';

/** How the statement that reads a batch begins. */
const READ_BATCH = 'select position::text';
/** So that later events of the same keys are in Kafka before the frozen relay's batch. */
const OVERTAKING_MS = 1000;

/** Sets a relay's trap, or clears it when given no `spring`. */
type Trap = (relay: Relay, spring?: () => void) => void;

/** Strikes the first relay to walk into the trap, and waits until another has moved its batch. */
async function ambush({ relays, shop, ledger }: Rig, trap: Trap, strike: (victim: Relay) => void) {
  let caught: { victim: Relay; at: number } | undefined;
  for (const relay of relays.running) {
    trap(relay, () => {
      if (caught) return;
      strike(relay);
      caught = { victim: relay, at: now() };
    });
  }
  const clear = () => relays.running.forEach((relay) => trap(relay));
  const { victim, at } = (await until('a relay to reach the step', () => caught).finally(clear))!;
  await shop.relayed();
  ledger.takeoversMs.push(now() - at);
  return victim;
}

/** Kafka has its batch, and the outbox still does. */
export async function killRelay(rig: Rig): Promise<string> {
  const trap: Trap = ({ kafka }, spring) => (kafka.onProduced = spring);
  const victim = await ambush(rig, trap, (relay) => rig.relays.kill(relay));
  await rig.relays.add();
  return victim.name;
}

/** It has read a batch, and sends it long after its successor has. */
export async function freezeRelay(rig: Rig): Promise<string> {
  const trap: Trap = ({ postgres }, spring) => (postgres.trap = spring && { statement: READ_BATCH, spring });
  const victim = await ambush(rig, trap, (relay) => relay.process.kill('SIGSTOP'));
  await sleep(OVERTAKING_MS);
  victim.process.kill('SIGCONT');
  return victim.name;
}
