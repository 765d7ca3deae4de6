const CLOSE_BRACE = 0x7d;

export interface EnvelopeFields {
  id: string;
  eventId: string;
  type: string;
  occurredAtMs: number;
  isTest: boolean;
}

let last = { ms: NaN, text: '' };

/** Deliveries come in runs with one time, and printing it costs as much as the rest of the envelope. */
function printTime(ms: number): string {
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}

/** The request body. It is rebuilt for each attempt and for the log, so its form must never change. */
export function envelope({ id, eventId, type, occurredAtMs, isTest }: EnvelopeFields, data: Buffer): Buffer {
  const event = `"eventId":${JSON.stringify(eventId)},"type":${JSON.stringify(type)}`;
  const head = `{"id":"${id}",${event},"occurredAt":"${printTime(occurredAtMs)}","test":${isTest},"data":`;
  // Ids and types are ASCII.
  const body = Buffer.allocUnsafe(head.length + data.length + 1);
  body.set(data, body.write(head, 'latin1'));
  body[body.length - 1] = CLOSE_BRACE;
  return body;
}
