import type { Catalog } from '#domain/catalog.js';
import { toEventRecord, type EventRecord } from '#domain/event-record.js';
import { isRejection, readEvent, type Rejection } from '#domain/event.js';
import { JsonSplitter, type Fault, type Piece } from '../input/json-splitter.js';
import { locateFault } from './locate-fault.js';
import { SeenIds } from './seen-ids.js';

export interface CheckedEvent extends EventRecord {
  line: number;
}

/** Yields each event of the input as a record, or as a fault. Without a catalog, any type passes. */
export async function* checkEvents(
  input: AsyncIterable<Buffer>,
  catalog: Catalog | undefined,
): AsyncGenerator<CheckedEvent | Fault> {
  const splitter = new JsonSplitter('event');
  const seenIds = new SeenIds();

  function check({ json, line }: Piece): EventRecord | Rejection {
    const event = readEvent(json);
    if (isRejection(event)) return event;
    const objection = catalog?.check(event);
    if (objection) return objection;
    const earlierLine = seenIds.add(event, line);
    if (earlierLine === undefined) return toEventRecord(event);
    const message = `id ${event.id} is also on line ${earlierLine}, with another type or other data`;
    return { reason: 'ID_CONFLICT', field: 'id', message };
  }

  for await (const chunk of withEnd(input)) {
    for (const piece of splitter.split(chunk)) {
      if ('message' in piece) return yield piece;
      const result = check(piece);
      if (isRejection(result)) {
        const fault = locateFault(piece, result);
        yield fault;
        if (fault.endsReading) return;
      } else {
        yield { ...result, line: piece.line };
      }
    }
  }
}

async function* withEnd(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer | undefined> {
  yield* chunks;
  yield undefined;
}
