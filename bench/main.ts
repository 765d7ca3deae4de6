import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { z } from 'zod';
import { startRig } from './rig.js';
import { flowWorkloads } from './flow.js';
import { importWorkloads } from './import.js';
import { isolationWorkloads } from './isolation.js';
import { listWorkloads } from './lists.js';
import { outboxWorkloads } from './outbox.js';
import { portalWorkloads } from './portal.js';
import { sourceWorkloads } from './sources.js';
import { throughputWorkloads } from './throughput.js';
import { median } from './workload.js';

const workloads = {
  ...throughputWorkloads,
  ...isolationWorkloads,
  ...flowWorkloads,
  ...sourceWorkloads,
  ...listWorkloads,
  ...outboxWorkloads,
  ...importWorkloads,
  ...portalWorkloads,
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

const rounded = (value: number) =>
  value >= 100 ? Math.round(value) : Number(value.toPrecision(value < 1 ? 2 : 3));

/** Workloads with the same figures share a table. */
const tables = new Map<string, Record<string, Record<string, number>>>();

for (const name of command.args.length > 0 ? command.args : Object.keys(workloads)) {
  // Each has an installation to itself, so that none inherits another's retries or data.
  const workload = workloads[name]!;
  await using rig = await startRig(workload.settings);
  const results: Record<string, number>[] = [];
  while (results.length < Math.min(rounds, workload.rounds ?? rounds)) {
    results.push(await workload.round(rig, deliveries));
    console.error(
      name,
      JSON.stringify(results.at(-1), (_, value) => (typeof value === 'number' ? rounded(value) : value)),
    );
  }
  const figures = Object.keys(results[0]!);
  const row = figures.map((figure) => [figure, rounded(median(results.map((result) => result[figure]!)))]);
  tables.set(figures.join(), { ...tables.get(figures.join()), [name]: Object.fromEntries(row) });
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}; medians of ${rounds}`);
for (const table of tables.values()) {
  const rows = Object.values(table);
  // A lone workload with many figures reads better down the page.
  console.table(rows.length === 1 && Object.keys(rows[0]!).length > 10 ? rows[0] : table);
}
