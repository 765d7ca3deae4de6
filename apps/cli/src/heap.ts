import { availableParallelism } from 'node:os';
import { constants, PerformanceObserver, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** What the heap may grow by between full collections. V8 would allow three times what is in use. */
const HEADROOM_BYTES = 70 * 2 ** 20;
const [LEAST_PERCENT, MOST_PERCENT] = [30, 150];

function limitGrowth(): void {
  const percent = Math.round((100 * HEADROOM_BYTES) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--heap-growing-percent=${Math.min(Math.max(percent, LEAST_PERCENT), MOST_PERCENT)}`);
}

/** V8 reads these at each collection, so unlike most of its flags they can be set once it runs. */
export function tuneHeap(): void {
  limitGrowth();
  new PerformanceObserver((list) => {
    const kinds = list
      .getEntries()
      .map((entry) => (entry.toJSON() as { detail: NodeGCPerformanceDetail }).detail.kind);
    if (kinds.includes(constants.NODE_PERFORMANCE_GC_MAJOR)) limitGrowth();
  }).observe({ type: 'gc' });
  // Collecting early, when idle, only moves more of what open requests hold to the old generation.
  setFlagsFromString('--no-minor-gc-task');
  // With no core to spare, helper threads only wait for each other.
  if (availableParallelism() <= 2) setFlagsFromString('--no-parallel-scavenge');
}
