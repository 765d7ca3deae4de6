import { once } from 'node:events';

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. Repeats are ignored, since npm passes each one on again. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());
  return stopping.signal;
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}
