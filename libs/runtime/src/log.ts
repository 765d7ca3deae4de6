import type { LoggerService } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { pino } from 'pino';

const REPEAT_FAULT_AFTER_MS = 30_000;
const SQL_DATA_EXCEPTION = /^22[\dA-Z]{3}$/;

/** Errors of pg, TypeORM and HTTP clients hold rows, parameters and headers, so only these parts are logged. */
export function describeError(error: unknown) {
  if (!(error instanceof Error)) return { message: typeof error === 'string' ? error : typeof error };
  const { code } = error as NodeJS.ErrnoException;
  const quotesItsInput = error instanceof SyntaxError || SQL_DATA_EXCEPTION.test(code ?? '');
  return {
    name: error.name,
    code,
    message: quotesItsInput ? 'Invalid data' : error.message || code || error.name,
    at: error.stack
      ?.slice(error.stack.indexOf(error.message) + error.message.length)
      .match(/(?<=^ +at ).*/gm)
      ?.slice(0, 4),
  };
}

export const log = pino({
  base: { pid: process.pid },
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  serializers: { error: describeError },
});

const recentFaults = new LRUCache<string, true>({ max: 500, ttl: REPEAT_FAULT_AFTER_MS });

/** Logs a fault that is being retried, without flooding the log for as long as it lasts. */
export function reportFault(what: string, error: unknown): void {
  if (recentFaults.has(what)) return;
  recentFaults.set(what, true);
  log.error({ error }, what);
}

export const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(String(message)),
  warn: (message: unknown) => log.warn(String(message)),
  error: (error: unknown) => log.error({ error }, 'Nest reported an error'),
};
