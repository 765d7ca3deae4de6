import fc from 'fast-check';
import { expect, it } from 'vitest';
import { asBytes, readingsOf } from './escapes.js';

const seed = 20270102;
const numRuns = Number(process.env.FUZZ_RUNS ?? 500);

const text = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...Array.from('\\"\'/%+&#; \b\f\n\r\t\0u2é😀')),
    fc.integer({ min: 0xe000, max: 0x1ffff }).map((point) => String.fromCodePoint(point)),
  ),
});
const hex = (number: number, digits = 0) => number.toString(16).padStart(digits, '0');

it.for<[string, (plain: string) => string]>([
  ['JSON.stringify', (plain) => JSON.stringify(plain).slice(1, -1)],
  ['JSON in ASCII', (plain) => plain.replace(/\W/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`)],
  ['encodeURIComponent', encodeURIComponent],
  ['URLSearchParams', (plain) => new URLSearchParams({ '': plain }).toString().slice(1)],
  ['HTML', (plain) => plain.replace(/\W/gu, (character) => `&#x${hex(character.codePointAt(0)!)};`)],
])('undoes %s, and knows where each character came from', ([, escape]) => {
  fc.assert(
    fc.property(text, text, (head, tail) => {
      const readings = readingsOf(asBytes(escape(head + tail)));
      const reading = readings.find((each) => each.text === asBytes(head + tail));
      expect(reading?.origin(Buffer.byteLength(head))).toBe(Buffer.byteLength(escape(head)));
    }),
    { seed, numRuns },
  );
});
