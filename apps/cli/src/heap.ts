import { availableParallelism } from 'node:os';
import { constants, PerformanceObserver, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const MIB = 2 ** 20;
/** What the heap may grow by between full collections. V8 would allow three times what is in use. */
const [LEAST_HEADROOM, MOST_HEADROOM] = [70 * MIB, 120 * MIB];
/** Headroom beyond the least is given only while the process would stay below this. */
const RESIDENT_AIM = 300 * MIB;
const [LEAST_PERCENT, MOST_PERCENT] = [30, 200];

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

function limitGrowth(): void {
  const { used_heap_size: used, total_physical_size: resident } = getHeapStatistics();
  const outsideHeap = process.memoryUsage.rss() - resident;
  const headroom = clamp(RESIDENT_AIM - outsideHeap - used, LEAST_HEADROOM, MOST_HEADROOM);
  const percent = clamp(Math.round((100 * headroom) / used), LEAST_PERCENT, MOST_PERCENT);
  setFlagsFromString(`--heap-growing-percent=${percent}`);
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
