import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { roles } from '../apps/dispatcher/src/roles.js';
import { until } from '../test/support/until.js';
import { check, type Verdict } from './check/check.js';
import { readLog } from './check/read-log.js';
import { faults, type FaultKind } from './faults/catalog.js';
import { now } from './ledger.js';
import type { Job } from './rig/fleet.js';
import { recovered, settled } from './rig/progress.js';
import { startRig, type Rig, type RigOptions } from './rig/rig.js';

/** Fewer would leave some partitions idle when a fault strikes. */
export const LEAST_EVENTS_PER_SECOND = 300;
/** Until slow requests are open and retries are on the ladder. */
const WARM_UP_MS = 1500;

/** Two whole dispatchers, each role once more by itself, and an API. */
export const FULL_LAYOUT: (readonly Job[])[] = [roles, roles, ...roles.map((role) => [role]), ['api']];
/** The fewest processes that leave each consumer group a member to take over. */
export const SMALL_LAYOUT: (readonly Job[])[] = [roles, ['router', 'sender', 'ladder'], ['api']];

export interface RunOptions extends RigOptions {
  plan: readonly FaultKind[];
  /** Faults that follow each other at the same time as the plan's. They must not touch the same processes. */
  alongside?: readonly FaultKind[];
  /** The load goes on until the faults are over and at least this many events are acknowledged. */
  events?: number;
  eventsPerSecond?: number;
  print?: (line: string) => void;
  /** Whether a violation leaves the processes' logs in a temporary folder. Default true. */
  keepsEvidence?: boolean;
}

export interface Result extends Verdict {
  /** The faults that were injected and recovered from. */
  survived: FaultKind[];
}

/** Injects the planned faults one after another under load, lets the work end, and checks the ledger. */
export async function run(options: RunOptions): Promise<Result> {
  const {
    plan,
    alongside = [],
    events = 0,
    eventsPerSecond = LEAST_EVENTS_PER_SECOND,
    print = () => {},
  } = options;
  await using rig = await startRig(options);
  const { ledger, load } = rig;
  const startedAt = now();
  const survived: FaultKind[] = [];

  const noteIncident = (when: string) => (error: Error) =>
    void ledger.incidents.push(`${when}: ${error.message}`);
  async function injectInTurn(kinds: readonly FaultKind[]) {
    for (const kind of kinds) {
      const at = seconds(now() - startedAt).padStart(8);
      const outcome = await inject(rig, kind).catch(noteIncident(kind));
      if (!outcome) return;
      print(`${at}  ${outcome}; ${load.acknowledged} events so far`);
      survived.push(kind);
    }
  }

  load.start(eventsPerSecond);
  try {
    await Promise.all([recovered(rig), sleep(WARM_UP_MS)]);
    await Promise.all([injectInTurn(plan), injectInTurn(alongside)]);
    const limitMs = 60_000 + (2000 * events) / eventsPerSecond;
    await until(
      `${events} events to be acknowledged`,
      () => load.acknowledged >= events || ledger.incidents.length > 0,
      limitMs,
    );
  } catch (error) {
    noteIncident('With no fault under way')(error as Error);
  }
  await load.stop();
  await settled(rig);

  ledger.log = await readLog(
    rig.database,
    [...rig.customers.endpoints.values()].map(({ id }) => id),
  );
  const verdict = check(ledger);
  if (verdict.violations.size > 0 && options.keepsEvidence !== false)
    print(`Logs: ${await keepEvidence(rig)}`);
  return { ...verdict, survived };
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

/** Answers with a line that tells how it went. */
async function inject(rig: Rig, kind: FaultKind): Promise<string> {
  const from = now();
  const timed = rig.ledger.takeoversMs.length;
  const target = await faults[kind].inject(rig);
  await recovered(rig);
  const takeoverMs = rig.ledger.takeoversMs[timed];
  const takeover = takeoverMs === undefined ? '' : `taken over in ${seconds(takeoverMs)}, `;
  return `${kind}${target ? ` (${target})` : ''}: ${takeover}all well after ${seconds(now() - from)}`;
}

async function keepEvidence({
  fleet,
  relays,
  ledger: { interruptions, restores, catchUps },
}: Rig): Promise<string> {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-chaos-logs-'));
  await writeFile(join(dir, 'faults.json'), JSON.stringify({ interruptions, restores, catchUps }, null, 2));
  for (const { number, jobs, server } of fleet.everyone) {
    await writeFile(join(dir, `${number}-${jobs.join('+')}.log`), server.output());
  }
  for (const [place, { output }] of relays.everyone.entries())
    await writeFile(join(dir, `relay-${place + 1}.log`), output);
  return dir;
}
