import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/until.js';
import { now, type ReceivedRequest } from '../ledger.js';
import type { Behaviour } from '../rig/customers.js';
import { nameOf, type Job, type Member } from '../rig/fleet.js';
import { timeTakeover } from '../rig/progress.js';
import type { Rig } from '../rig/rig.js';

/** Past the group's session timeout of 8 s and the lease of 10 s, with time for the successor to send again. */
const FREEZE_MS = 14_000;
export const STORM_KILLS = 5;
const STORM_INTERVAL_MS = 3000;

/** Watches for a moment in some process's work, and calls `spring` right then. It returns how to stop watching. */
type Trap = (rig: Rig, spring: (victim: Member) => void) => () => void;

export const anyMoment =
  (job: Job): Trap =>
  ({ fleet, random }, spring) => {
    // The process that has only this job, if there is one. Whole dispatchers die at the steps and in storms.
    spring(fleet.doing(job).find(({ jobs }) => jobs.length === 1) ?? random.pick(fleet.doing(job)));
    return () => {};
  };

export const committing =
  (statement: string): Trap =>
  ({ fleet }, spring) => {
    for (const member of fleet.members) member.postgres.trap = { statement, spring: () => spring(member) };
    return () => fleet.members.forEach((member) => (member.postgres.trap = undefined));
  };

/** A process that only routes publishes nothing but new pointers. */
export const publishingPointers: Trap = ({ fleet }, spring) => {
  const router = fleet.doing('router').find(({ jobs }) => jobs.length === 1)!;
  router.kafka.onProduced = () => spring(router);
  return () => (router.kafka.onProduced = undefined);
};

export const sendingTo =
  (wanted: Behaviour): Trap =>
  ({ fleet, receiver }, spring) => {
    const watch = ({ sender }: ReceivedRequest, behaviour: Behaviour) => {
      const member = behaviour === wanted && fleet.members.find(({ number }) => number === sender);
      if (member) spring(member);
    };
    receiver.on('request', watch);
    return () => receiver.off('request', watch);
  };

/** Strikes the first process to walk into the trap. */
async function ambush(rig: Rig, trap: Trap, strike: (victim: Member) => void) {
  let caught: { victim: Member; takeover: Promise<void> } | undefined;
  const stopWatching = trap(rig, (victim) => {
    if (caught) return;
    strike(victim);
    caught = { victim, takeover: timeTakeover(rig, victim) };
  });
  return (await until('a process to reach the step', () => caught).finally(stopWatching))!;
}

export const killAt = (trap: Trap) => async (rig: Rig) => {
  const { victim, takeover } = await ambush(rig, trap, (member) => rig.fleet.kill(member));
  await Promise.all([takeover, rig.fleet.replace(victim)]);
  return nameOf(victim);
};

export async function freeze(rig: Rig): Promise<string> {
  let from = 0;
  const { victim, takeover } = await ambush(rig, sendingTo('slow'), ({ server }) => {
    server.signal('SIGSTOP');
    from = now();
  });
  await Promise.all([takeover, sleep(FREEZE_MS)]).finally(() => {
    victim.server.signal('SIGCONT');
    rig.ledger.interruptions.push({ process: victim.number, from, to: now() });
  });
  return nameOf(victim);
}

/** Kills come faster than groups recover, so no single takeover can be timed. */
export async function killStorm({ fleet, random }: Rig): Promise<string> {
  const victims: Member[] = [];
  while (victims.length < STORM_KILLS) {
    const victim = random.pick(fleet.doing(random.pick(['router', 'sender', 'sender', 'ladder'] as const)));
    fleet.kill(victim);
    const isLast = victims.push(victim) === STORM_KILLS;
    await Promise.all([fleet.replace(victim), isLast || sleep(STORM_INTERVAL_MS)]);
  }
  return victims.map(nameOf).join(', ');
}
