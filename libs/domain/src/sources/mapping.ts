import { z } from 'zod';
import { jsonPointerSchema } from '../json-pointer.js';
import {
  eventTypeSchema,
  instantSchema,
  orderingKeySchema,
  storableText,
  workspaceIdSchema,
} from '../names.js';

const places = {
  header: storableText.min(1).max(255).optional(),
  pointer: jsonPointerSchema.optional(),
  key: z.literal(true).optional(),
};

const placeOr = <Constant extends z.ZodType>(constant: Constant) =>
  z
    .strictObject({ ...places, constant: constant.optional() })
    .refine((place) => Object.keys(place).length === 1, 'must have one of header, pointer, key and constant');

const timeText = z
  .string()
  .refine((text) => instantSchema.safeParse(text).success, 'must be a time such as 2027-01-02T10:00:00Z');

const typePattern = z
  .string()
  .refine(
    (pattern) => pattern === '*' || eventTypeSchema.safeParse(pattern.replace(/\.\*$/, '')).success,
    'must be a type, a family such as deal.*, or *',
  );

/** Where each field of an event is in another topic's records. */
export const mappingSchema = z.strictObject({
  format: z.enum(['json', 'cloudevents']).optional(),
  workspace: placeOr(workspaceIdSchema),
  type: placeOr(eventTypeSchema).optional().describe('Required, unless the format is cloudevents.'),
  id: placeOr(z.unknown())
    .refine((place) => !('constant' in place), 'must not be a constant, which would allow only one event')
    .optional(),
  occurredAt: placeOr(timeText).optional(),
  orderingKey: placeOr(orderingKeySchema).optional(),
  data: placeOr(z.unknown()).optional().describe("By default the record's value, or a CloudEvent's data."),
  types: z.array(typePattern).min(1).max(200).optional().describe('Other types are counted and passed over.'),
});
export type Mapping = z.output<typeof mappingSchema>;

export type Place = NonNullable<Mapping['data']>;

export interface SourceRecord {
  key: Buffer | null;
  value: Buffer | null;
  /** A header that is given more than once has an array. */
  headers?: Record<string, unknown>;
}

/** Of a repeated header the last counts, as in Kafka's own client. */
export function headerOf({ headers }: SourceRecord, name: string): Buffer | undefined {
  const given = headers?.[name];
  const last: unknown = Array.isArray(given) ? given.at(-1) : given;
  return Buffer.isBuffer(last) ? last : undefined;
}

/** Headers may hold any bytes, so they are kept in base64. */
export function packHeaders(record: SourceRecord): string {
  const names = Object.keys(record.headers ?? {});
  return JSON.stringify(
    Object.fromEntries(names.map((name) => [name, headerOf(record, name)?.toString('base64')])),
  );
}

export const unpackHeaders = (packed: Record<string, string>): SourceRecord['headers'] =>
  Object.fromEntries(Object.entries(packed).map(([name, text]) => [name, Buffer.from(text, 'base64')]));
