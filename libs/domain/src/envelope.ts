export interface EnvelopeFields {
  id: string;
  eventId: string;
  type: string;
  occurredAtMs: number;
  isTest: boolean;
}

/** The request body. It is rebuilt for each attempt and for the log, so its form must never change. */
export function envelope({ id, eventId, type, occurredAtMs, isTest }: EnvelopeFields, data: string): string {
  const event = `"eventId":${JSON.stringify(eventId)},"type":${JSON.stringify(type)}`;
  const occurredAt = new Date(occurredAtMs).toISOString();
  return `{"id":"${id}",${event},"occurredAt":"${occurredAt}","test":${isTest},"data":${data}}`;
}
