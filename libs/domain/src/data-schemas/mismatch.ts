import type { ErrorObject } from 'ajv';
import { stepsOf } from '../json-pointer.js';

const LONGEST_TEXT = 300;

/** `fault` completes a sentence that starts with the field's name. */
export interface Mismatch {
  field: string;
  fault: string;
}

/** A schema's own words may be of any length, and hold characters that PostgreSQL refuses. */
export const brief = (text: string): string => text.slice(0, LONGEST_TEXT).replace(/[\p{Cc}\p{Cs}]/gu, '?');

/** A member's name is data too, so the path shows `*` for those that the schema does not mention. */
export function describeMismatch(
  errors: ErrorObject[],
  value: unknown,
  root: string,
  schemaWords: ReadonlySet<string>,
): Mismatch {
  // Earlier errors belong to the branches that an `anyOf` or the like tried.
  const { instancePath, keyword, params, message } = errors.findLast((error) => error.keyword !== 'if')!;
  let field = root;
  for (const name of stepsOf(instancePath)) {
    field += Array.isArray(value) ? `[${name}]` : `.${schemaWords.has(name) ? name : '*'}`;
    value = (value as Record<string, unknown> | undefined)?.[name];
  }
  return keyword === 'required'
    ? { field: brief(`${field}.${String(params.missingProperty)}`), fault: 'is required' }
    : { field: brief(field), fault: brief(message!.replace('NOT', 'not')) };
}
