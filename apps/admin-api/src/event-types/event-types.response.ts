import type { EventTypeEntity } from '#database/entities/event-type.entity.js';
import type { Page } from '../http/paging.js';

// These answers are put together as text, since printing a parsed example would change its bytes.

export function eventTypeJson({
  name,
  description,
  example,
  schema,
  createdAt,
  updatedAt,
}: EventTypeEntity): string {
  const fields = JSON.stringify({ name, description, createdAt, updatedAt }).slice(1, -1);
  return `{${fields},"example":${example},"schema":${schema ?? 'null'}}`;
}

export function eventTypePageJson({ data, nextCursor }: Page<EventTypeEntity>): string {
  return `{"data":[${data.map(eventTypeJson).join(',')}],"nextCursor":${JSON.stringify(nextCursor)}}`;
}
