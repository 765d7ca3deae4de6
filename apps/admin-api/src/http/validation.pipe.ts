import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { z } from 'zod';
import { Problem } from '../problems/problem.js';
import { describeIssue, fieldErrors } from './field-errors.js';
import { parseJsonBody } from './json-body.js';

/** Checks each argument against the schema on its decorator. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { schema, type, data: name }: ArgumentMetadata): unknown {
    if (!(schema instanceof z.ZodType)) return value;
    const result = schema.safeParse(decode(value, type), { error: describeIssue });
    if (result.success) return result.data;
    throw Problem.inFields(fieldErrors(result.error.issues, name ?? type));
  }
}

function decode(value: unknown, type: ArgumentMetadata['type']): unknown {
  if (type === 'body') return parseJsonBody(value as Buffer | undefined);
  // Forms and paging loops send `cursor=` to mean none.
  if (type === 'query')
    return Object.fromEntries(Object.entries(value as object).filter(([, text]) => text !== ''));
  return value;
}
