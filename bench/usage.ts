/** What processes have used, as Linux tells it. */
import { readFileSync, writeFileSync } from 'node:fs';

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Of a process and its children, living and ended. */
export function cpuMicroseconds(pid: number): number {
  const ticks = read(`/proc/${pid}/stat`).split(') ')[1]?.split(' ').slice(11, 15) ?? [];
  const children = read(`/proc/${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  return [...ticks.map((tick) => Number(tick) * 10_000), ...children.map(Number).map(cpuMicroseconds)].reduce(
    (sum, part) => sum + part,
    0,
  );
}

export function resetPeakMemory(pid: number): void {
  if (process.platform === 'linux') writeFileSync(`/proc/${pid}/clear_refs`, '5');
}

export const peakMegabytes = (pid: number): number =>
  Number(/VmHWM:\s+(\d+)/.exec(read(`/proc/${pid}/status`))?.[1]) / 1024;
