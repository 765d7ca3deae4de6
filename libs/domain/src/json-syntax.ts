/**
 * Checks JSON's grammar (RFC 8259) in one pass over its bytes. `JSON.parse` would also build every value,
 * which costs three times as much, for data that is only passed on.
 */
import { isUtf8 } from 'node:buffer';
import { MAX_NESTING, NestingError, skipSpace, type Span } from './json-spans.js';

/** Its message follows a subject, as in "The event is not…", and never quotes the text. */
export class JsonSyntaxError extends Error {}

const QUOTE = 0x22;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const OPEN_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
/** In ASCII, both kinds of bracket close two places after they open. */
const OPEN_TO_CLOSE = 2;

const byteSet = (has: (character: string) => boolean) =>
  Uint8Array.from({ length: 256 }, (_, byte) => +has(String.fromCharCode(byte)));

const PLAIN = byteSet((character) => character >= ' ' && character !== '"' && character !== '\\');
const ESCAPED = byteSet((character) => '"\\/bfnrt'.includes(character));
const DIGIT = byteSet((character) => /\d/.test(character));
const HEX = byteSet((character) => /[\da-f]/i.test(character));
const EXPONENT = byteSet((character) => /e/i.test(character));
const [UNICODE] = Buffer.from('u');
const WORDS = ['true', 'false', 'null'].map((word) => Buffer.from(word));

const isIn = (set: Uint8Array, json: Buffer, at: number) => at < json.length && set[json[at]!] === 1;

function fail(at: number): never {
  throw new JsonSyntaxError(`is not valid JSON at position ${at}`);
}

/**
 * Throws a `JsonSyntaxError` or a `NestingError`. It returns the top value's child spans, which is where the
 * nesting starts to count.
 */
export function checkJson(json: Buffer): Span[] {
  if (!isUtf8(json)) throw new JsonSyntaxError('is not UTF-8 text');
  const children: Span[] = [];
  const end = skipSpace(json, pastValue(json, skipSpace(json, 0), 0, children));
  return end === json.length ? children : fail(end);
}

function pastValue(json: Buffer, at: number, depth: number, children?: Span[]): number {
  const first = json[at];
  if (first === QUOTE) return pastString(json, at);
  if (first === OPEN_BRACE || first === OPEN_BRACKET) return pastContainer(json, at, depth, children);
  return first === MINUS || isIn(DIGIT, json, at) ? pastNumber(json, at) : pastWord(json, at);
}

function pastContainer(json: Buffer, open: number, depth: number, children?: Span[]): number {
  if (depth > MAX_NESTING) throw new NestingError();
  const close = json[open]! + OPEN_TO_CLOSE;
  let at = skipSpace(json, open + 1);
  if (json[at] === close) return at + 1;
  for (; ; at = skipSpace(json, at + 1)) {
    if (json[open] === OPEN_BRACE) {
      const nameEnd = json[at] === QUOTE ? pastString(json, at) : fail(at);
      children?.push({ start: at, end: nameEnd });
      at = skipSpace(json, nameEnd);
      at = json[at] === COLON ? skipSpace(json, at + 1) : fail(at);
    }
    const end = pastValue(json, at, depth + 1);
    children?.push({ start: at, end });
    at = skipSpace(json, end);
    if (json[at] !== COMMA) return json[at] === close ? at + 1 : fail(at);
  }
}

function pastString(json: Buffer, quote: number): number {
  for (let at = quote + 1; at < json.length; at++) {
    const byte = json[at]!;
    if (PLAIN[byte] === 1) continue;
    if (byte === QUOTE) return at + 1;
    if (byte !== BACKSLASH) fail(at);
    if (json[++at] === UNICODE) for (let left = 4; left > 0; left--) at = pastOne(HEX, json, at + 1) - 1;
    else pastOne(ESCAPED, json, at);
  }
  return fail(json.length);
}

function pastNumber(json: Buffer, at: number): number {
  if (json[at] === MINUS) at++;
  at = json[at] === ZERO ? at + 1 : pastDigits(json, at);
  if (json[at] === DOT) at = pastDigits(json, at + 1);
  if (!isIn(EXPONENT, json, at)) return at;
  return pastDigits(json, json[at + 1] === PLUS || json[at + 1] === MINUS ? at + 2 : at + 1);
}

function pastDigits(json: Buffer, at: number): number {
  for (at = pastOne(DIGIT, json, at); isIn(DIGIT, json, at);) at++;
  return at;
}

function pastWord(json: Buffer, at: number): number {
  let word;
  for (word of WORDS) if (word[0] === json[at]) break;
  for (let index = 0; index < word!.length; index++) if (word![index] !== json[at + index]) fail(at);
  return at + word!.length;
}

const pastOne = (set: Uint8Array, json: Buffer, at: number) => (isIn(set, json, at) ? at + 1 : fail(at));
