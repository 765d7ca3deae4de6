import {
  MAX_EVENT_BYTES,
  eventFieldsSchema,
  labels,
  toEvent,
  tooLarge,
  type Event,
  type Rejection,
} from '../event.js';
import { stepsOf } from '../json-pointer.js';
import { matchesType } from '../type-patterns.js';
import { cloudEventId, cloudEventPlaces, viewCloudEvent } from './cloud-events.js';
import { dataOf, textOf, withEpochAsText } from './field-values.js';
import { Unmappable } from './json-document.js';
import type { Mapping, Place, SourceRecord } from './mapping.js';
import { RecordView, asPlain, type Found } from './record-view.js';

/** A record that its source is not meant to read. */
export interface Ignored {
  isIgnored: true;
  type?: string;
  workspace?: undefined;
}

export const isIgnored = (result: object): result is Ignored => 'isIgnored' in result;

type Field = keyof Event;
type Finder = (view: RecordView) => Found;

function finder(place: Place | undefined, field: string): Finder {
  if (!place) return () => undefined;
  const { header, pointer, key, constant } = place;
  if (header !== undefined) return (view) => view.header(header, field);
  if (key) return (view) => asPlain(view.record.key);
  if (pointer === undefined) {
    const found = { json: Buffer.from(JSON.stringify(constant)) };
    return () => found;
  }
  const steps = stepsOf(pointer);
  return (view) => view.pointer(steps, field);
}

function describe({ header, pointer, key }: Place = {}): string {
  if (header !== undefined) return `header ${header}`;
  return key ? "the record's key" : pointer === undefined ? 'a constant' : `pointer ${pointer || '""'}`;
}

/** Reads records as events by one mapping. */
export class RecordMapper {
  private readonly isCloudEvents: boolean;
  private readonly places: Partial<Record<Field, Place>>;
  private readonly finders: Record<Field, Finder>;

  constructor(private readonly mapping: Mapping) {
    this.isCloudEvents = mapping.format === 'cloudevents';
    this.places = { ...(this.isCloudEvents ? cloudEventPlaces : { data: { pointer: '' } }), ...mapping };
    const fields = eventFieldsSchema.keyof().options;
    const finders = fields.map((field) => [field, finder(this.places[field], field)]);
    this.finders = Object.fromEntries(finders) as Record<Field, Finder>;
  }

  read(record: SourceRecord): Event | Rejection | Ignored {
    const view = this.isCloudEvents ? viewCloudEvent(record) : new RecordView(record);
    // First, since records of other types need not have the other fields, or even be JSON.
    const type = this.text(view, 'type');
    const { types } = this.mapping;
    if (types && typeof type === 'string' && !types.some((pattern) => matchesType(pattern, type))) {
      return { isIgnored: true, type };
    }

    const time = this.text(view, 'occurredAt');
    const given = {
      type,
      workspace: this.text(view, 'workspace'),
      id: this.isCloudEvents && !this.places.id ? idOfCloudEvent(view) : this.text(view, 'id'),
      occurredAt: typeof time === 'string' ? withEpochAsText(time) : time,
      orderingKey: this.text(view, 'orderingKey'),
      data: dataOf(this.finders.data(view)),
    };
    if (record.value && record.value.length > MAX_EVENT_BYTES) return tooLarge(record.value, labels(given));
    for (const value of Object.values(given)) {
      if (value instanceof Unmappable) return { ...value.why, ...labels(given) };
    }

    const checked = eventFieldsSchema.safeParse(given);
    if (!checked.success) {
      const { path, message } = checked.error.issues[0]!;
      const field = path[0] as Field;
      const fault = given[field] === undefined ? 'is required' : message;
      const { why } = Unmappable.field(field, `${fault} (read from ${describe(this.places[field])})`);
      return { ...why, ...labels(given) };
    }
    return toEvent(checked.data);
  }

  private text(view: RecordView, field: Field): string | undefined | Unmappable {
    return textOf(this.finders[field](view), field);
  }
}

function idOfCloudEvent(view: RecordView): string | Unmappable {
  const attribute = (name: string) =>
    textOf(view.pointer([name], name), name) ?? Unmappable.field(name, 'is required in a CloudEvent');
  const [source, id] = [attribute('source'), attribute('id')];
  if (typeof id !== 'string') return id;
  return typeof source === 'string' ? cloudEventId(source, id) : source;
}
