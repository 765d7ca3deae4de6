import { randomInt } from 'node:crypto';
import { cpus } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { faultKinds, faults, type FaultKind } from './faults/catalog.js';
import { mutants, runMutant } from './mutants.js';
import { countOf, planFaults, secondsOf } from './plan.js';
import { Random } from './random.js';
import { report } from './report.js';
import { startServices } from './rig/services.js';
import { FULL_LAYOUT, LEAST_EVENTS_PER_SECOND, run, SMALL_LAYOUT, type Result } from './run.js';

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function kindList(text: string): FaultKind[] {
  const kinds = [...new Set(text.split(','))] as FaultKind[];
  if (kinds.every((kind) => faultKinds.includes(kind))) return kinds;
  throw new InvalidArgumentError(`The kinds are ${faultKinds.join(', ')}.`);
}

const options = new Command('npm run chaos --')
  .option('--seed <number>', 'decides the faults, their order and the load (default: a new one)', wholeNumber)
  .option('--events <count>', 'acknowledge at least this many, spread over the faults', wholeNumber, 0)
  .option('--faults <count>', 'inject at least this many (default: each kind once)', wholeNumber)
  .option('--only <kinds>', `some of these, separated by commas: ${faultKinds.join(', ')}`, kindList)
  .option('--prove', 'show that the checker catches builds that each lack a safeguard')
  .parse()
  .opts<{ seed?: number; events: number; faults?: number; only?: FaultKind[]; prove?: boolean }>();
const { seed = randomInt(1_000_000) } = options;

async function survive(): Promise<boolean> {
  const plan = planFaults(options.only ?? faultKinds, options.faults, new Random(seed, 'plan'));
  const brokersFor = (kind: FaultKind) => faults[kind].brokers ?? 1;
  const pace = Math.ceil(options.events / Math.max(secondsOf(plan), 60));
  const eventsPerSecond = Math.max(pace, LEAST_EVENTS_PER_SECOND);
  console.log(`Seed ${seed}: ${countOf(plan)} faults at ${eventsPerSecond} events a second`);

  // Each size of cluster has services and a ledger of its own. The last makes up the number of events.
  const sizes = plan.length > 0 ? [...new Set(plan.map(brokersFor))].sort((a, b) => b - a) : [1];
  const results: Result[] = [];
  for (const size of sizes) {
    console.log(`With ${size === 1 ? 'one broker' : `${size} brokers`}:`);
    await using services = await startServices(size);
    const missing = results.reduce((left, { acknowledged }) => left - acknowledged, options.events);
    const result = await run({
      seed,
      services,
      layout: size === 1 ? FULL_LAYOUT : SMALL_LAYOUT,
      plan: plan.filter((kind) => brokersFor(kind) === size),
      events: size === sizes.at(-1) ? missing : 0,
      eventsPerSecond,
      print: console.log,
    });
    results.push(result);
  }
  const machine = `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`;
  console.log(`\nSeed ${seed}; ${Math.round(process.uptime())} s on ${machine}\n${report(results)}`);
  return results.every(({ violations }) => violations.size === 0);
}

async function prove(): Promise<boolean> {
  await using services = await startServices(1);
  let areAllCaught = true;
  for (const mutant of mutants) {
    const { violations } = await runMutant(mutant, seed, services);
    const found = [...violations].map(([rule, { count }]) => `${rule} (${count})`).join(', ') || 'nothing';
    const isCaught = violations.has(mutant.breaks);
    console.log(`Without ${mutant.name}: ${isCaught ? 'caught' : 'NOT CAUGHT'}. The checker found ${found}.`);
    areAllCaught &&= isCaught;
  }
  return areAllCaught;
}

// A client that is still retrying a service which has gone must not keep the run alive.
process.exit((await (options.prove ? prove() : survive())) ? 0 : 1);
