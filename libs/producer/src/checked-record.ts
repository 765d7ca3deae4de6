import { toEventRecord, type EventRecord } from '#domain/event-record.js';
import { isRejection, readEvent } from '#domain/event.js';
import { cleanTraceparent } from '#domain/traceparent.js';
import { InvalidEventError } from './errors.js';
import { exactJson } from './exact-json.js';

/** An event's Kafka record, with its id. It throws `InvalidEventError` for one that cannot be used. */
export function checkedRecord(event: unknown, defaultOccurredAt?: number): EventRecord {
  const { traceparent } = (event ?? {}) as { traceparent?: unknown };
  const fields = traceparent === undefined ? event : { ...(event as object), traceparent: undefined };
  const checked = readEvent(Buffer.from(exactJson(fields)));
  if (!isRejection(checked)) checked.occurredAt ??= defaultOccurredAt;
  const record = isRejection(checked) ? checked : toEventRecord(checked);
  if (isRejection(record)) throw new InvalidEventError(record.message, record.field);
  if (traceparent) record.traceparent = cleanTraceparent(traceparent);
  return record;
}
