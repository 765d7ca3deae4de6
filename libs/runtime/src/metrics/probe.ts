import { reportFault } from '../log.js';
import { withinTime } from '../persist.js';

/** Well within the 10 seconds that Prometheus gives a scrape. */
const TIMEOUT_MS = 4000;
const FRESH_MS = 5000;

/**
 * Reads from another service for scrapes, and answers with nothing if that fails or takes too long. Scrapes
 * share a reading, and none starts while another hangs.
 */
export function probe<Reading>(what: string, read: () => Promise<Reading>) {
  let latest: Promise<Reading | undefined>;
  let freshUntil = -Infinity;
  return () => {
    if (performance.now() < freshUntil) return latest;
    freshUntil = Infinity;
    const reading = read().finally(() => (freshUntil = performance.now() + FRESH_MS));
    latest = withinTime(reading, TIMEOUT_MS).catch((error: unknown) => {
      reportFault(`Cannot read ${what} for the metrics`, error);
      return undefined;
    });
    return latest;
  };
}
