/**
 * Finds where JSON values lie in bytes, so that they can be passed on untouched: parsing and printing
 * them again would round big integers, drop the zero of `10.50` and reorder keys. `json-syntax.ts` validates;
 * nothing here does, so that text which is broken or cut short can be taken apart too.
 */

export const MAX_NESTING = 128;

export class NestingError extends Error {
  constructor() {
    super(`JSON is nested deeper than ${MAX_NESTING} levels`);
  }
}

export interface Span {
  start: number;
  end: number;
}

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

const isSpace = (byte?: number) => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
const opens = (byte?: number) => byte === OPEN_BRACE || byte === OPEN_BRACKET;
const closes = (byte?: number) => byte === CLOSE_BRACE || byte === CLOSE_BRACKET;

export function withoutByteOrderMark(json: Buffer): Buffer {
  return json[0] === 0xef && json[1] === 0xbb && json[2] === 0xbf ? json.subarray(3) : json;
}

export function skipSpace(json: Buffer, at: number): number {
  while (isSpace(json[at])) at++;
  return at;
}

function stringEnd(json: Buffer, start: number): number {
  for (let at = start + 1; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
  }
  return json.length;
}

/** The end of the value that starts at `start`; always past `start`, unless the bytes end there. */
export function valueEnd(json: Buffer, start: number, maxNesting = MAX_NESTING): number {
  if (json[start] === QUOTE) return stringEnd(json, start);
  let at = start + 1;
  if (!opens(json[start])) {
    while (at < json.length && json[at] !== COMMA && !closes(json[at]) && !isSpace(json[at])) at++;
    return Math.min(at, json.length);
  }
  for (let depth = 1; depth > 0 && at < json.length;) {
    const byte = json[at];
    at = byte === QUOTE ? stringEnd(json, at) : at + 1;
    if (closes(byte)) depth--;
    else if (opens(byte) && ++depth > maxNesting) throw new NestingError();
  }
  return at;
}

/** What lies directly inside the array or object at `start`: its elements, or its keys and values in turn. */
export function childSpans(json: Buffer, start: number, maxNesting = MAX_NESTING): Span[] {
  const spans: Span[] = [];
  if (!opens(json[start])) return spans;
  for (let at = skipSpace(json, start + 1); at < json.length && !closes(json[at]);) {
    const end = valueEnd(json, at, maxNesting);
    spans.push({ start: at, end });
    at = skipSpace(json, end);
    if (json[at] === COMMA || json[at] === COLON) at = skipSpace(json, at + 1);
  }
  return spans;
}

/** Parses one value. Most are strings without escapes, which need no parser. */
export function valueAt(json: Buffer, { start, end }: Span): unknown {
  const inside = json[start] === QUOTE ? json.toString('utf8', start + 1, end - 1) : undefined;
  return inside?.includes('\\') === false ? inside : JSON.parse(json.toString('utf8', start, end));
}

/** The members of a valid JSON object, from its child spans: each name with its value's own bytes. */
export function members(json: Buffer, children: Span[]): [name: string, value: Span][] {
  const found: [string, Span][] = [];
  for (let index = 1; index < children.length; index += 2) {
    found.push([valueAt(json, children[index - 1]!) as string, children[index]!]);
  }
  return found;
}
