/** CloudEvents 1.0 on Kafka. Both modes look alike here, so that one mapping reads a topic that mixes them. */
import { hash } from 'node:crypto';
import { eventIdSchema } from '../names.js';
import { JsonDocument, Unmappable } from './json-document.js';
import { headerOf, type Mapping, type SourceRecord } from './mapping.js';
import { RecordView, findIn, type Found } from './record-view.js';

const HEADER_PREFIX = 'ce_';
const NO_DATA = { json: Buffer.from('null') };

export const cloudEventPlaces = {
  type: { pointer: '/type' },
  occurredAt: { pointer: '/time' },
  orderingKey: { pointer: '/partitionkey' },
  data: { pointer: '/data' },
} satisfies Partial<Mapping>;

/** Attributes are headers, and the value is the data. */
class BinaryMode extends RecordView {
  override pointer(steps: readonly string[], field: string): Found {
    if (steps[0] !== 'data')
      return steps.length === 1 ? this.header(HEADER_PREFIX + steps[0], field) : undefined;
    if (this.record.value?.length) return super.pointer(steps.slice(1), field);
    return steps.length === 1 ? NO_DATA : undefined;
  }
}

/** The value is the whole event as JSON. */
class StructuredMode extends RecordView {
  override header(name: string, field: string): Found {
    const found = super.header(name, field);
    if (found || !name.startsWith(HEADER_PREFIX)) return found;
    return this.pointer([name.slice(HEADER_PREFIX.length)], field);
  }

  override pointer(steps: readonly string[], field: string): Found {
    const found = super.pointer(steps, field);
    if (found || steps[0] !== 'data') return found;
    const encoded = super.pointer(['data_base64'], field);
    if (encoded instanceof Unmappable) return encoded;
    const text: unknown = encoded && 'json' in encoded && JSON.parse(encoded.json.toString());
    if (typeof text !== 'string') return steps.length === 1 ? NO_DATA : undefined;
    return findIn(JsonDocument.parse(Buffer.from(text, 'base64')), steps.slice(1), field);
  }
}

export function viewCloudEvent(record: SourceRecord): RecordView {
  const saysStructured = /^application\/cloudevents/i.test(
    headerOf(record, 'content-type')?.toString() ?? '',
  );
  const isBinary = !saysStructured && (headerOf(record, 'ce_specversion') ?? headerOf(record, 'ce_id'));
  return isBinary ? new BinaryMode(record) : new StructuredMode(record);
}

/** An id is unique only within its source, so the event's id has both; hashed, where they would not fit. */
export function cloudEventId(source: string, id: string): string {
  const joined = `${source}#${id}`;
  if (!source.includes('#') && eventIdSchema.safeParse(joined).success) return joined;
  return `ce_${hash('sha256', JSON.stringify([source, id]), 'base64url')}`;
}
