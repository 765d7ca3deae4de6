import fc from 'fast-check';
import { expect, it } from 'vitest';
import { JsonSplitter } from './json-splitter.js';

const seed = 20270104;
const numRuns = Number(process.env.FUZZ_RUNS ?? 200);
const chunkBytes = fc.integer({ min: 1, max: 40 });

/** Throws unless every piece is JSON. */
function split(text: string, size: number): [line: number, value: unknown][] {
  const [bytes, splitter] = [Buffer.from(text), new JsonSplitter('object')];
  const pieces = [];
  for (let at = 0; at < bytes.length; at += size)
    pieces.push(...splitter.split(bytes.subarray(at, at + size)));
  return [...pieces, ...splitter.split()].map((piece) => {
    if ('message' in piece) throw new Error(piece.message);
    return [piece.line, JSON.parse(piece.json.toString())];
  });
}

it('finds each object and its line, in an array or not, wherever the chunks end', () => {
  const object = fc
    .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2))
    .map(([data, indent]) => JSON.stringify({ data }, null, indent));
  const space = fc.constantFrom('', ' ', '\n', '\r\n', '\n\n\t');
  fc.assert(
    fc.property(fc.array(fc.tuple(space, object)), fc.boolean(), chunkBytes, (items, isArray, size) => {
      let text = isArray ? '[' : '';
      const expected = items.map(([space, json], index) => {
        text += (isArray && index > 0 ? ',' : '') + space;
        const line = text.split('\n').length;
        text += json;
        return [line, JSON.parse(json)];
      });
      expect(split(isArray ? `${text}]` : text, size)).toEqual(expected);
    }),
    { seed, numRuns },
  );
});

it('agrees with JSON.parse on what lies between the brackets of an array', () => {
  const token = fc.constantFrom(',', ',', ' ', '\n', ':', '{}', '{', '}', '[]', '1', '"]"', '"', '\\');
  fc.assert(
    fc.property(fc.array(token, { maxLength: 6 }), chunkBytes, (tokens, size) => {
      const text = `[${tokens.join('')}]`;
      const values = () => split(text, size).map(([, value]) => value);
      try {
        JSON.parse(text);
      } catch {
        expect(values).toThrow();
        return;
      }
      expect(values()).toEqual(JSON.parse(text));
    }),
    { seed, numRuns },
  );
});
