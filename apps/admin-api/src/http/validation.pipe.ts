import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { z } from 'zod';
import { Problem } from '../problems/problem.js';
import { describeIssue, fieldErrors } from './field-errors.js';
import { parseJsonBody } from './json-body.js';

/** Checks each argument against the schema on its decorator. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { schema, type, data: name }: ArgumentMetadata): unknown {
    if (!(schema instanceof z.ZodType)) return value;
    return checked(schema, decode(value, type), name ?? type);
  }
}

/** `whole` names the value in an error that is about no part of it. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  whole: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: describeIssue });
  if (result.success) return result.data;
  throw Problem.inFields(fieldErrors(result.error.issues, whole));
}

function decode(value: unknown, type: ArgumentMetadata['type']): unknown {
  if (type === 'body') return parseJsonBody(value as Buffer | undefined);
  // Forms and paging loops send `cursor=` to mean none.
  if (type === 'query')
    return Object.fromEntries(Object.entries(value as object).filter(([, text]) => text !== ''));
  return value;
}
