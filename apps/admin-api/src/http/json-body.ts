import { MAX_NESTING, NestingError, childSpans, members, skipSpace } from '#domain/json-spans.js';
import { checkJson } from '#domain/json-syntax.js';
import { Problem } from '../problems/problem.js';

/** An empty body reads as an empty object. */
export function parseJsonBody(json: Buffer | undefined): unknown {
  if (!json || skipSpace(json, 0) === json.length) return {};
  try {
    checkJson(json);
  } catch (error) {
    const isTooDeep = error instanceof NestingError;
    throw Problem.inField(
      'body',
      isTooDeep ? `is nested deeper than ${MAX_NESTING} levels` : (error as Error).message,
    );
  }
  return JSON.parse(json.toString());
}

/** The members of a valid JSON object, each as it was written. */
export function memberTexts(json: Buffer): Map<string, string> {
  const found = members(json, childSpans(json, skipSpace(json, 0)));
  return new Map(found.map(([name, { start, end }]) => [name, json.toString('utf8', start, end)]));
}
