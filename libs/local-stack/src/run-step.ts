import { processFailure } from './process-failure.js';
import { type Command, supervise } from './supervised-process.js';

/** Runs a set-up command to its end. An abort kills it, so it must be safe to repeat from scratch. */
export async function runStep(command: Command, failureSummary: string, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const child = await supervise(command);
  const abort = () => void child.kill();
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  const status = await child.ended;
  signal?.removeEventListener('abort', abort);
  signal?.throwIfAborted();
  if (status !== 0) throw await processFailure(child, failureSummary);
}
