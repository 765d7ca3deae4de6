import type { Environment } from '../test/support/hookrail-process.js';
import type { Rig } from './rig.js';

export interface Workload {
  /** Where it departs from the default settings. */
  settings?: Environment;
  /** The most rounds that make sense, for one that leaves its installation changed. */
  rounds?: number;
  /** Its figures by name. It measures its own baseline too, as this machine's speed varies. */
  round(rig: Rig, deliveries: number): Promise<Record<string, number>>;
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
