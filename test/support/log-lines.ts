import type { Server } from './hookrail-process.js';
import { until } from './until.js';

/** The first line of a process's log that has all these fields, once there is one. */
export function logLine(server: Server, fields: Record<string, unknown>) {
  return until(`a log line with ${JSON.stringify(fields)}`, () =>
    logLines(server).find((line) => Object.entries(fields).every(([name, value]) => line[name] === value)),
  );
}

export const logLines = (server: Server): Record<string, unknown>[] =>
  server
    .output()
    .split('\n')
    .slice(0, -1)
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
