import { JsonDocument, Unmappable } from './json-document.js';
import { headerOf, type SourceRecord } from './mapping.js';

/** What is at a place in a record: JSON as it was written, or the plain bytes of a header or key. */
export type Found = { json: Buffer } | { plain: Buffer } | undefined | Unmappable;

export const asPlain = (bytes: Buffer | null | undefined): Found => (bytes ? { plain: bytes } : undefined);

export function findIn(document: JsonDocument | Unmappable, steps: readonly string[], field: string): Found {
  const found = document instanceof Unmappable ? document : document.find(steps, field);
  return Buffer.isBuffer(found) ? { json: found } : found;
}

/** A record as a mapping sees it. Its value is parsed only once a pointer needs it. */
export class RecordView {
  private document: JsonDocument | Unmappable | undefined;

  constructor(readonly record: SourceRecord) {}

  header(name: string, _field: string): Found {
    return asPlain(headerOf(this.record, name));
  }

  pointer(steps: readonly string[], field: string): Found {
    return findIn((this.document ??= JsonDocument.parse(this.record.value)), steps, field);
  }
}
