import type { Level } from 'pino';
import { log } from './log.js';

const MOST_PER_SECOND = 20;

/** Writes one kind of line, up to a limit each second, and then says how many it left out. */
export function boundedLog(level: Level, message: string): (fields: object) => void {
  let lines = 0;
  const endSecond = () => {
    if (lines > MOST_PER_SECOND)
      log[level]({ like: message, count: lines - MOST_PER_SECOND }, 'Left out lines');
    lines = 0;
  };
  return (fields) => {
    if (lines++ === 0) setTimeout(endSecond, 1000).unref();
    // Whoever asks for debug lines is looking for one delivery, and wants them all.
    if (log.isLevelEnabled('debug')) lines = 1;
    if (lines <= MOST_PER_SECOND) log[level](fields, message);
  };
}
