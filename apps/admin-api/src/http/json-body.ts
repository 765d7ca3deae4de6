import { isUtf8 } from 'node:buffer';
import { MAX_NESTING, NestingError, childSpans, members, skipSpace, valueEnd } from '#domain/json-spans.js';
import { Problem } from '../problems/problem.js';

/** An empty body reads as an empty object. */
export function parseJsonBody(json: Buffer | undefined): unknown {
  if (!json || skipSpace(json, 0) === json.length) return {};
  if (!isUtf8(json)) throw Problem.inField('body', 'must be UTF-8 text');
  try {
    // The body's own level is not counted, so that an example may nest as deeply as an event's data.
    valueEnd(json, skipSpace(json, 0), MAX_NESTING + 1);
    return JSON.parse(json.toString());
  } catch (error) {
    if (error instanceof NestingError)
      throw Problem.inField('body', `is nested deeper than ${MAX_NESTING} levels`);
    // The rest of the parser's message quotes the body.
    const where = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw Problem.inField('body', `is not valid JSON${where}`);
  }
}

/** The members of a valid JSON object, each as it was written. */
export function memberTexts(json: Buffer): Map<string, string> {
  const found = members(json, childSpans(json, skipSpace(json, 0)));
  return new Map(found.map(([name, { start, end }]) => [name, json.toString('utf8', start, end)]));
}
