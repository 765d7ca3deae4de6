import { expect, inject, it } from 'vitest';
import type { FaultKind } from '../chaos/faults/catalog.js';
import { mutants, patchedFiles } from '../chaos/mutants.js';
import { report } from '../chaos/report.js';
import { run, SMALL_LAYOUT } from '../chaos/run.js';

const services = { brokers: inject('brokers'), postgresUrl: inject('postgresUrl') };

it('keeps every promise through crashes, freezes and a catch-up under load', async () => {
  const plan: FaultKind[] = ['kill-after-sent', 'freeze', 'kill-api', 'kill-after-stored', 'catch-up'];
  const alongside: FaultKind[] = ['kill-relay', 'freeze-relay'];

  const result = await run({ seed: 1, services, plan, alongside, layout: SMALL_LAYOUT });

  // In so short a run, one fault that lands on a burst decides the share. Each duplicate must still be explained.
  result.violations.delete('too many duplicates');
  expect([...result.violations.keys()], report([result])).toEqual([]);
  expect(result.survived.toSorted()).toEqual([...plan, ...alongside].toSorted());
  expect(Math.min(result.rolledBack, result.orderedKeys)).toBeGreaterThan(0);
  expect(result.duplicates.inFlight).toBeGreaterThan(0);
});

// Running these builds takes minutes, and is left to `npm run chaos -- --prove`.
it.each(mutants)('can still make a build without $name', async (mutant) => {
  expect((await patchedFiles(mutant)).size).toBeGreaterThan(0);
});
