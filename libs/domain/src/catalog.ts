import { LRUCache } from 'lru-cache';
import { DataSchema, InvalidSchema } from './data-schemas/data-schema.js';
import { rejectEvent, type Event, type Rejection } from './event.js';

/** By their text, so that a change to one type does not compile the others anew. */
const compiled = new LRUCache<string, DataSchema | InvalidSchema>({ max: 1000, memoMethod: tryToCompile });

function tryToCompile(text: string): DataSchema | InvalidSchema {
  try {
    return new DataSchema(text);
  } catch (error) {
    if (error instanceof InvalidSchema) return error;
    throw error;
  }
}

/** The event types that may be published. A schema is compiled when its first event comes. */
export class Catalog {
  private readonly types: Map<string, { text: string | null; schema?: DataSchema | InvalidSchema }>;

  constructor(types: readonly { name: string; schema: string | null }[]) {
    this.types = new Map(types.map(({ name, schema }) => [name, { text: schema }]));
  }

  check(event: Event): Rejection | undefined {
    const type = this.types.get(event.type);
    if (!type) {
      const message = `type ${event.type} is not in the catalog`;
      return rejectEvent(event, { reason: 'UNKNOWN_TYPE', field: 'type', message });
    }
    if (type.text === null) return undefined;

    const schema = (type.schema ??= compiled.memo(type.text));
    const mismatch =
      schema instanceof InvalidSchema
        ? { field: 'data', fault: `cannot be checked, as its schema ${schema.message}` }
        : schema.check(event.data.toString(), 'data');
    if (!mismatch) return undefined;
    const message = `${mismatch.field} ${mismatch.fault} (schema of ${event.type})`;
    return rejectEvent(event, { reason: 'SCHEMA_MISMATCH', field: mismatch.field, message });
  }
}
