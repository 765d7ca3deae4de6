import { Injectable } from '@nestjs/common';
import type { Catalog } from '#domain/catalog.js';
import { toEventRecord } from '#domain/event-record.js';
import { isRejection, readEvent, type Event, type Rejection } from '#domain/event.js';
import { derivedId } from '#domain/ids.js';
import { CatalogCache } from '../event-types/catalog-cache.js';
import type { Once } from '../idempotency/once.js';
import { Problem, type ProblemCode } from '../problems/problem.js';
import { EventsTopic } from '../storage/events-topic.js';
import { arrayElements } from './array-elements.js';
import { MOST_EVENTS, type Published } from './events.schemas.js';

const codeByReason: Partial<Record<Rejection['reason'], ProblemCode>> = {
  TOO_LARGE: 'PAYLOAD_TOO_LARGE',
  UNKNOWN_TYPE: 'WEBHOOK_EVENT_TYPE_INVALID',
};

@Injectable()
export class EventsService {
  constructor(
    private readonly catalog: CatalogCache,
    private readonly topic: EventsTopic,
  ) {}

  /** Publishes one event or an array of them: all, or none if any is at fault. */
  async publish(json: Buffer, traceparent: string | undefined, once: Once): Promise<Published> {
    const elements = arrayElements(json, MOST_EVENTS);
    const accept = <Result extends object>(result: Result | Rejection, index: number): Result => {
      if (isRejection(result)) throw toProblem(result, elements && index);
      return result;
    };

    const events = (elements ?? [json]).map((element, index) => accept(readEvent(element), index));
    if (!admitsAll(this.catalog.recent, events)) {
      // The type may just have been created through another process.
      const catalog = await this.catalog.current();
      events.forEach((event, index) => accept(catalog.check(event) ?? event, index));
    }
    // Kafka shares no transaction with the answer. A try after a failure repeats the ids instead.
    if (once.seed) for (const [index, event] of events.entries()) event.id ??= derivedId(once.seed, index);
    const records = events.map((event, index) => accept(toEventRecord(event), index));
    if (traceparent) for (const record of records) record.traceparent = traceparent;

    await this.topic.publish(records);
    const ids = records.map(({ id }) => id);
    return once.keep(elements ? { ids } : { id: ids[0], ids });
  }
}

const admitsAll = (catalog: Catalog | undefined, events: Event[]) =>
  catalog !== undefined && events.every((event) => !catalog.check(event));

/** `index` is the event's place in an array. */
function toProblem({ reason, field, message }: Rejection, index: number | undefined): Problem {
  const error =
    index === undefined
      ? { field: field ?? 'body', message }
      : { field: field ? `[${index}].${field}` : `[${index}]`, message: `At index ${index}: ${message}` };
  return Problem.inFields([error], codeByReason[reason]);
}
