import { z } from 'zod';
import type { FieldError } from '../problems/problem.js';

const MOST_ERRORS = 20;
const LONGEST_NAME = 64;

const typeNames: Record<string, string> = {
  array: 'an array',
  boolean: 'true or false',
  int: 'a whole number',
  object: 'an object',
  record: 'an object',
};
const units: Record<string, string> = { string: 'characters', array: 'items' };

/** Words zod's issues as the end of a sentence that starts with the field's name. */
export function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined
        ? 'is required'
        : `must be ${typeNames[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_big':
      return bound('at most', issue.maximum, issue.origin);
    case 'too_small':
      return issue.origin in units && issue.minimum === 1
        ? 'must not be empty'
        : bound('at least', issue.minimum, issue.origin);
    default:
      return 'is not valid';
  }
}

function bound(side: string, limit: number | bigint, origin: string): string {
  return origin in units ? `must have ${side} ${limit} ${units[origin]}` : `must be ${side} ${limit}`;
}

/** `whole` names the value itself, for the issues that are about no part of it. */
export function fieldErrors(issues: readonly z.core.$ZodIssue[], whole: string): FieldError[] {
  return issues
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({ path: [...issue.path, key], message: 'is not a known field' }))
        : issue,
    )
    .slice(0, MOST_ERRORS)
    .map(({ path, message }) => {
      const field = fieldName(path) || whole;
      return { field, message: `${field} ${message}` };
    });
}

function fieldName(path: readonly PropertyKey[]): string {
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, LONGEST_NAME)}`,
  );
  return steps.join('').replace(/^\./, '');
}
