import type { Ledger, LoggedAttempt, ReceivedRequest } from '../ledger.js';

/** An answer counts as in flight for this long, which is the time allowed for recording it. */
const RECORDING_MS = 2000;
/** A request that had left, or was about to, arrives this long after its sender's interruption at most. */
const ARRIVAL_MS = 1000;

/** Whether its own sender was killed, frozen or cut off between sending it and recording its outcome. */
export function wasCaughtInFlight({ interruptions }: Ledger, request: ReceivedRequest): boolean {
  return interruptions.some(
    ({ process, from, to }) =>
      (process === 'all' || process === request.sender) &&
      request.answeredAt >= from - RECORDING_MS &&
      request.arrivedAt <= to + ARRIVAL_MS,
  );
}

/** Whether a restore may have erased the record of it. */
export function wasSentSinceBackup(
  { restores }: Pick<Ledger, 'restores'>,
  request: ReceivedRequest,
): boolean {
  return restores.some(
    ({ backupAt, restoredAt }) =>
      request.answeredAt >= backupAt - RECORDING_MS && request.arrivedAt <= restoredAt + ARRIVAL_MS,
  );
}

/** Whether a restore came between the two, and may have erased the record of the first. */
export function wasForgottenBefore(ledger: Ledger, first: ReceivedRequest, second: ReceivedRequest): boolean {
  const restores = ledger.restores.filter(({ restoredAt }) => second.arrivedAt >= restoredAt - ARRIVAL_MS);
  return wasSentSinceBackup({ restores }, first);
}

/** Whether an attempt that no receiver saw was leased just as a process was interrupted or a backup taken. */
export function wasLeasedOnly({ interruptions, restores }: Ledger, { startedAt }: LoggedAttempt): boolean {
  const isDuring = (from: number, to: number) =>
    startedAt >= from - RECORDING_MS && startedAt <= to + ARRIVAL_MS;
  return (
    interruptions.some(({ from, to }) => isDuring(from, to)) ||
    restores.some(({ backupAt, restoredAt }) => isDuring(backupAt, restoredAt))
  );
}
