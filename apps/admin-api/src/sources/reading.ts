import type { Catalog } from '#domain/catalog.js';
import { checkTime, isRejection, type Event, type Rejection } from '#domain/event.js';
import { recordId } from '#domain/ids.js';
import { isIgnored, type Ignored } from '#domain/sources/record-mapper.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import type { Reading } from './sources.schemas.js';

/** What a dry run shows of one record. */
export function toReading(
  source: string,
  record: FetchedRecord,
  content: Event | Rejection | Ignored,
  catalog: Catalog,
): Reading {
  const { partition, offset, timestamp } = record;
  const shown = { partition, offset, workspace: content.workspace ?? null, type: content.type ?? null };
  if (isIgnored(content)) return { result: 'ignored', id: null, ...shown };

  const read = isRejection(content)
    ? content
    : (catalog.check(content) ?? checkTime(record, content) ?? content);
  if (isRejection(read)) {
    return {
      result: 'rejected',
      id: read.eventId ?? null,
      ...shown,
      reason: read.reason,
      message: read.message,
    };
  }
  return {
    result: 'accepted',
    id: read.id ?? recordId('evt', record, source),
    ...shown,
    occurredAt: new Date(read.occurredAt ?? timestamp).toISOString(),
    orderingKey: read.orderingKey,
    data: read.data.toString(),
  };
}
