import type { Service } from '#runtime/http-server.js';
import { log } from '#runtime/log.js';
import { tuneHeap } from './heap.js';
import { stopSignal, untilAborted } from './stop-signal.js';

/** Runs a service until a signal comes, and lets it finish its work. */
export async function serve(name: string, start: () => Promise<Service>): Promise<void> {
  // Node would print the error whole, with whatever rows or headers it holds.
  process.on('uncaughtException', (error) => {
    log.fatal({ error }, `The ${name} has crashed`);
    process.exit(1);
  });
  tuneHeap();
  const stopping = stopSignal();
  const service = await start();
  log.info({ url: service.url }, `The ${name} is listening`);
  await untilAborted(stopping);
  log.info(`The ${name} is stopping`);
  await service.close();
  // kafkajs may still be waiting to retry a request that nobody needs.
  process.exit(0);
}
