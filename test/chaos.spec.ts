import { expect, inject, it } from 'vitest';
import type { FaultKind } from '../chaos/faults/catalog.js';
import { mutants, runMutant } from '../chaos/mutants.js';
import { report } from '../chaos/report.js';
import { run, SMALL_LAYOUT } from '../chaos/run.js';

const services = { brokers: inject('brokers'), postgresUrl: inject('postgresUrl') };

it('keeps every promise through crashes and a freeze under load', async () => {
  const plan: FaultKind[] = ['kill-after-sent', 'freeze', 'kill-api', 'kill-after-stored'];

  const result = await run({ seed: 1, services, plan, layout: SMALL_LAYOUT });

  expect([...result.violations.keys()], report([result])).toEqual([]);
  expect(result.survived).toEqual(plan);
  expect(result.duplicates.inFlight).toBeGreaterThan(0);
});

it.concurrent.for(mutants)('catches a build without $name', async (mutant, { expect }) => {
  const result = await runMutant(mutant, 1, services);

  expect([...result.violations.keys()], report([result])).toContain(mutant.breaks);
});
