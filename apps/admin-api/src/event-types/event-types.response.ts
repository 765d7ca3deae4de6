import type { EventTypeEntity } from '#database/entities/event-type.entity.js';
import { jsonText } from '../http/json-text.js';
import type { Page } from '../http/paging.js';

export function eventTypeJson(type: EventTypeEntity): string {
  const { name, description, example, schema, createdAt, updatedAt } = type;
  return jsonText({ name, description, createdAt, updatedAt }, { example, schema });
}

export function eventTypePageJson({ data, nextCursor }: Page<EventTypeEntity>): string {
  return jsonText(
    {},
    { data: `[${data.map(eventTypeJson).join(',')}]`, nextCursor: JSON.stringify(nextCursor) },
  );
}
