import { z } from 'zod';
import {
  NestingError,
  childSpans,
  members,
  skipSpace,
  valueAt,
  withoutByteOrderMark,
  type Span,
} from './json-spans.js';
import { checkJson } from './json-syntax.js';
import {
  eventIdSchema,
  eventTypeSchema,
  instantSchema,
  isPrintableTime,
  orderingKeySchema,
  workspaceIdSchema,
} from './names.js';

export const MAX_EVENT_BYTES = 1024 * 1024;

export const rejectionReasons = [
  'INVALID_JSON',
  'INVALID_FIELD',
  'TOO_LARGE',
  'TOO_DEEP',
  'UNKNOWN_TYPE',
  'SCHEMA_MISMATCH',
  'ID_CONFLICT',
  'UNSTORABLE',
] as const;

/** Why a record cannot be used. The message never quotes `data`, as it outlives the body. */
export interface Rejection {
  reason: (typeof rejectionReasons)[number];
  message: string;
  field?: string;
  /** Whichever of these could still be read, to find the record by. */
  workspace?: string;
  eventId?: string;
  type?: string;
}

export interface Event {
  id: string | undefined;
  workspace: string;
  type: string;
  occurredAt: number | undefined;
  orderingKey: string | undefined;
  /** The publisher's own bytes. */
  data: Buffer;
}

export const eventFieldsSchema = z.object({
  id: eventIdSchema.nullish(),
  workspace: workspaceIdSchema,
  type: eventTypeSchema,
  occurredAt: instantSchema.nullish(),
  orderingKey: orderingKeySchema.nullish(),
  data: z.unknown().nonoptional(),
});

type FieldName = keyof typeof eventFieldsSchema.shape;
const fieldNames = Object.keys(eventFieldsSchema.shape) as FieldName[];
const OPEN_BRACE = 0x7b;

export const isRejection = (result: object): result is Rejection => 'reason' in result;

export function readEvent(record: Buffer | null): Event | Rejection {
  if (!record) return { reason: 'INVALID_JSON', message: 'The record has no value' };
  if (record.length > MAX_EVENT_BYTES) return tooLarge(record);

  const json = withoutByteOrderMark(record);
  let children;
  try {
    children = checkJson(json);
  } catch (error) {
    return unreadable(error as Error);
  }
  if (json[skipSpace(json, 0)] !== OPEN_BRACE) {
    return { reason: 'INVALID_FIELD', message: 'The event must be a JSON object' };
  }

  const { given, repeated } = fieldsOf(json, children);
  const fields = eventFieldsSchema.safeParse(given);
  if (!fields.success) return invalidField(given, fields.error.issues[0]!);
  // Parsers disagree on which of two equal names counts, so one could send data to the wrong workspace.
  if (repeated) {
    return {
      reason: 'INVALID_FIELD',
      field: repeated,
      message: `${repeated} is given twice`,
      ...labels(given),
    };
  }
  return toEvent(fields.data);
}

/** For fields whose `data` is its bytes. */
export function toEvent(fields: z.output<typeof eventFieldsSchema>): Event {
  const { id, workspace, type, occurredAt, orderingKey, data } = fields;
  return {
    id: id ?? undefined,
    workspace,
    type,
    occurredAt: occurredAt ?? undefined,
    orderingKey: orderingKey ?? undefined,
    data: data as Buffer,
  };
}

/** The members that are an event's fields: `data` as its bytes, and the others as their values. */
function fieldsOf(json: Buffer, children: Span[]) {
  const given: Partial<Record<FieldName, unknown>> = {};
  let repeated: FieldName | undefined;
  for (const [name, span] of members(json, children)) {
    const field = fieldNames.find((known) => known === name);
    if (!field) continue;
    if (field in given) repeated ??= field;
    given[field] = field === 'data' ? json.subarray(span.start, span.end) : valueAt(json, span);
  }
  return { given, repeated };
}

export function rejectEvent(event: Event, why: Pick<Rejection, 'reason' | 'message' | 'field'>): Rejection {
  return { ...why, workspace: event.workspace, eventId: event.id, type: event.type };
}

/** A topic that keeps its producers' timestamps may hold any number there. */
export function checkTime({ timestamp }: { timestamp: number }, event: Event): Rejection | undefined {
  if (isPrintableTime(event.occurredAt ?? timestamp)) return undefined;
  const message = "occurredAt is missing, and the record's timestamp is not a time in milliseconds";
  return rejectEvent(event, { reason: 'INVALID_FIELD', field: 'occurredAt', message });
}

export function tooLarge(record: Buffer, known = leadingLabels(record)): Rejection {
  const message = `The event has ${record.length} bytes, over the limit of 1 MiB (${MAX_EVENT_BYTES})`;
  return { reason: 'TOO_LARGE', message, ...known };
}

export function unreadable(error: Error): Rejection {
  if (error instanceof NestingError) return { reason: 'TOO_DEEP', message: error.message };
  return { reason: 'INVALID_JSON', message: `The event ${error.message}` };
}

function invalidField(parsed: unknown, issue: z.core.$ZodIssue): Rejection {
  const field = String(issue.path[0]);
  const isMissing = (parsed as Record<string, unknown>)[field] === undefined;
  const fault = isMissing
    ? 'is required'
    : issue.code === 'invalid_type'
      ? 'must be a string'
      : issue.message;
  return { reason: 'INVALID_FIELD', field, message: `${field} ${fault}`, ...labels(parsed) };
}

export function labels(parsed: unknown): Pick<Rejection, 'workspace' | 'eventId' | 'type'> {
  const { workspace, id, type } = parsed as Record<string, unknown>;
  return {
    workspace: workspaceIdSchema.safeParse(workspace).data,
    eventId: eventIdSchema.safeParse(id).data,
    type: eventTypeSchema.safeParse(type).data,
  };
}

/** The labels of a record too large to parse, which may be cut short. */
function leadingLabels(record: Buffer): ReturnType<typeof labels> {
  try {
    const json = withoutByteOrderMark(record);
    return labels(fieldsOf(json, childSpans(json, skipSpace(json, 0))).given);
  } catch {
    return {};
  }
}
