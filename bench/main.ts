import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { z } from 'zod';
import { startRig } from './rig.js';
import { workloads } from './workloads.js';

const count = (text: string) => z.coerce.number().int().positive().parse(text);
const command = new Command('npm run bench --')
  .addArgument(
    new Argument('[workloads...]', 'all of them when none is named').choices(Object.keys(workloads)),
  )
  .option('--rounds <count>', 'each figure is the median of this many', count, 3)
  .option('--deliveries <count>', 'in each flood', count, 60_000)
  .parse();
const { rounds, deliveries } = command.opts<{ rounds: number; deliveries: number }>();

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
const rounded = (value: number) =>
  value >= 100 ? Math.round(value) : Number(value.toPrecision(value < 1 ? 2 : 3));

/** Workloads with the same figures share a table. */
const tables = new Map<string, Record<string, Record<string, number>>>();

for (const name of command.args.length > 0 ? command.args : Object.keys(workloads)) {
  // Each has an installation to itself, so that none inherits another's retries or data.
  await using rig = await startRig();
  const results: Record<string, number>[] = [];
  while (results.length < rounds) {
    results.push(await workloads[name]!(rig, deliveries));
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
for (const table of tables.values()) console.table(table);
