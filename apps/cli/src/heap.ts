import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** V8 reads these at each collection, so unlike most of its flags they can be set once it runs. */
export function tuneHeap(): void {
  // On a machine with much memory, the heap would otherwise grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=150');
  // Collecting early, when idle, only moves more of what open requests hold to the old generation.
  setFlagsFromString('--no-minor-gc-task');
  // With no core to spare, helper threads only wait for each other.
  if (availableParallelism() <= 2) setFlagsFromString('--no-parallel-scavenge');
}
