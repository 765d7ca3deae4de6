import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { z } from 'zod';
import { startRig } from './rig.js';
import { flowWorkloads } from './flow.js';
import { importWorkloads } from './import.js';
import { isolationWorkloads } from './isolation.js';
import { large } from './large.js';
import { listWorkloads } from './lists.js';
import { outboxWorkloads } from './outbox.js';
import { portalWorkloads } from './portal.js';
import { publisherWorkloads } from './publishers.js';
import { shapeWorkloads } from './shapes.js';
import { soak } from './soak.js';
import { asTable, rounded, type Figures } from './table.js';
import { throughputWorkloads } from './throughput.js';
import { median, type Workload } from './workload.js';

const workloads: Record<string, Workload> = {
  ...throughputWorkloads,
  ...shapeWorkloads,
  ...publisherWorkloads,
  ...isolationWorkloads,
  ...flowWorkloads,
  ...listWorkloads,
  ...outboxWorkloads,
  ...importWorkloads,
  ...portalWorkloads,
  large,
  soak,
};

const count = (text: string) => z.coerce.number().int().positive().parse(text);
const command = new Command('npm run bench --')
  .addArgument(
    new Argument('[workloads...]', 'all of them when none is named').choices(Object.keys(workloads)),
  )
  .option('--rounds <count>', 'each figure is the median of this many', count, 3)
  .option('--deliveries <count>', 'in each flood', count, 60_000)
  .parse();
const { rounds, deliveries } = command.opts<{ rounds: number; deliveries: number }>();

const medians = new Map<string, Figures>();

for (const name of command.args.length > 0 ? command.args : Object.keys(workloads)) {
  // Each has an installation to itself, so that none inherits another's retries or data.
  const workload = workloads[name]!;
  await using rig = await startRig(workload.settings);
  const results: Figures[] = [];
  while (results.length < Math.min(rounds, workload.rounds ?? rounds)) {
    results.push(await workload.round(rig, deliveries));
    console.error(
      name,
      JSON.stringify(results.at(-1), (_, value) => (typeof value === 'number' ? rounded(value) : value)),
    );
  }
  const medianOf = (figure: string) => [figure, median(results.map((result) => result[figure]!))];
  medians.set(name, Object.fromEntries(Object.keys(results[0]!).map(medianOf)));
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}; medians of ${rounds}`);
console.log(asTable(medians));
