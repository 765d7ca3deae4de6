import { MAX_EVENT_BYTES, rejectEvent, type Event, type Rejection } from './event.js';
import { newId } from './ids.js';

export interface EventRecord {
  id: string;
  key: string;
  value: Buffer;
  traceparent?: string | null;
}

export const recordHeaders = ({ traceparent }: EventRecord) => (traceparent ? { traceparent } : undefined);

const CLOSE = Buffer.from('}');

/** The Kafka record of an event. It gets an id here, so that a repeated send stays one event. */
export function toEventRecord(event: Event): EventRecord | Rejection {
  const { id = newId('evt'), workspace, type, orderingKey } = event;
  const occurredAt = event.occurredAt === undefined ? undefined : new Date(event.occurredAt);
  const head = JSON.stringify({ id, workspace, type, occurredAt, orderingKey }).slice(0, -1);
  const value = Buffer.concat([Buffer.from(`${head},"data":`), event.data, CLOSE]);
  if (value.length > MAX_EVENT_BYTES) {
    const message = `With its id the event has ${value.length} bytes, over the limit of 1 MiB (${MAX_EVENT_BYTES})`;
    return rejectEvent(event, { reason: 'TOO_LARGE', message });
  }
  return { id, key: orderingKey === undefined ? workspace : `${workspace} ${orderingKey}`, value };
}
