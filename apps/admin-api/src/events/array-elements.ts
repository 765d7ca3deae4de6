import { MAX_NESTING, NestingError, skipSpace, valueEnd } from '#domain/json-spans.js';
import { Problem } from '../problems/problem.js';

const [OPEN, COMMA, CLOSE] = Buffer.from('[,]');

/**
 * The bytes of each element of a JSON array, or undefined for any other value. It checks what lies between
 * the elements, and leaves the elements to their own parse.
 */
export function arrayElements(json: Buffer, most: number): Buffer[] | undefined {
  let at = skipSpace(json, 0);
  if (json[at] !== OPEN) return undefined;

  const elements: Buffer[] = [];
  for (at = skipSpace(json, at + 1); json[at] !== CLOSE;) {
    if (elements.length > 0) {
      if (json[at] !== COMMA) throw malformed(at);
      at = skipSpace(json, at + 1);
    }
    if (at === json.length || json[at] === CLOSE || json[at] === COMMA) throw malformed(at);
    if (elements.length === most) throw Problem.inField('body', `must hold at most ${most} events`);
    const end = elementEnd(json, at, elements.length);
    elements.push(json.subarray(at, end));
    at = skipSpace(json, end);
  }
  if (skipSpace(json, at + 1) < json.length) throw malformed(at + 1);
  return elements;
}

const malformed = (at: number) => Problem.inField('body', `is not valid JSON at position ${at}`);

function elementEnd(json: Buffer, start: number, index: number): number {
  try {
    return valueEnd(json, start, MAX_NESTING + 1);
  } catch (error) {
    if (!(error instanceof NestingError)) throw error;
    throw Problem.inField(`[${index}]`, `is nested deeper than ${MAX_NESTING} levels`);
  }
}
