import { isRejection, readEvent, rejectEvent, type Event, type Rejection } from './event.js';

/** The version of every record on Hookrail's own topics. */
export const RECORD_VERSION = 1;

const HEADER = 'hookrail-version';

/** For the records that others read. */
export const versionHeader = { [HEADER]: String(RECORD_VERSION) };

/** A record of the events topic. One without the header is of version 1, so its publishers need not set it. */
export function readEventRecord(record: {
  value: Buffer | null;
  headers?: Record<string, unknown>;
}): Event | Rejection {
  const content = readEvent(record.value);
  const version = record.headers?.[HEADER] as Buffer | undefined;
  if (!version || Number(version.toString()) === RECORD_VERSION) return content;
  const why = {
    reason: 'INVALID_FIELD',
    field: HEADER,
    message: `The header ${HEADER} must be ${RECORD_VERSION} or absent; a later version needs a later Hookrail`,
  } as const;
  return isRejection(content) ? { ...content, ...why } : rejectEvent(content, why);
}
