import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { NestingError, childSpans, members, skipSpace, withoutByteOrderMark } from './json-spans.js';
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

export const isRejection = (result: object): result is Rejection => 'reason' in result;

export function readEvent(record: Buffer | null): Event | Rejection {
  if (!record) return { reason: 'INVALID_JSON', message: 'The record has no value' };
  if (record.length > MAX_EVENT_BYTES) return tooLarge(record);
  if (!isUtf8(record)) return { reason: 'INVALID_JSON', message: 'The event is not UTF-8 text' };

  const json = withoutByteOrderMark(record);
  let children, parsed: unknown;
  try {
    children = childSpans(json, skipSpace(json, 0));
    parsed = JSON.parse(json.toString());
  } catch (error) {
    return unreadable(error as Error);
  }

  const fields = eventFieldsSchema.safeParse(parsed);
  if (!fields.success) return invalidField(parsed, fields.error.issues[0]!);

  // Parsers disagree on which of two equal names counts, so one could send data to the wrong workspace.
  const spans = new Map<string, { start: number; end: number }>();
  for (const [name, span] of members(json, children)) {
    if (spans.has(name) && Object.hasOwn(eventFieldsSchema.shape, name)) {
      return { reason: 'INVALID_FIELD', field: name, message: `${name} is given twice`, ...labels(parsed) };
    }
    spans.set(name, span);
  }
  const { id, workspace, type, occurredAt, orderingKey } = fields.data;
  const { start, end } = spans.get('data')!;
  return {
    id: id ?? undefined,
    workspace,
    type,
    occurredAt: occurredAt ?? undefined,
    orderingKey: orderingKey ?? undefined,
    data: json.subarray(start, end),
  };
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
  const where = / at position \d+/.exec(error.message)?.[0] ?? '';
  return { reason: 'INVALID_JSON', message: `The event is not valid JSON${where}` };
}

function invalidField(parsed: unknown, issue: z.core.$ZodIssue): Rejection {
  if (issue.path.length === 0) return { reason: 'INVALID_FIELD', message: 'The event must be a JSON object' };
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

/** The labels of a record too large to parse, from its short top-level members. */
function leadingLabels(record: Buffer): ReturnType<typeof labels> {
  try {
    const json = withoutByteOrderMark(record);
    const short = members(json, childSpans(json, skipSpace(json, 0))).filter(
      ([, at]) => at.end - at.start < 2048,
    );
    return labels(
      Object.fromEntries(
        short.map(([name, at]) => [name, JSON.parse(json.toString('utf8', at.start, at.end))]),
      ),
    );
  } catch {
    return {};
  }
}
