import fc from 'fast-check';
import { expect, it } from 'vitest';
import { layOut, textsIn } from './json-text';

const print = (json: string, limit = Infinity) =>
  layOut(json, limit)
    .tokens.map(({ text }) => text)
    .join('');

it('indents as JSON.stringify does', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => print(JSON.stringify(value)) === JSON.stringify(value, null, 2)),
    { seed: 1 },
  );
});

it('keeps numbers, escapes and repeated keys as they were written', () => {
  const values = ['10.50', '12345678901234567890', '1E+2', '-0', '"\\u00e9\\/"'];
  expect(print(`{${values.map((value) => `"a":${value}`).join(' ,')}}`)).toBe(
    `{\n${values.map((value) => `  "a": ${value}`).join(',\n')}\n}`,
  );
});

it('stops at the limit, and says so', () => {
  fc.assert(
    fc.property(fc.json(), fc.nat(60), (json, limit) => {
      expect(print(json, limit)).toBe(print(json).slice(0, limit));
      expect(layOut(json, limit).isCut).toBe(print(json).length > limit);
    }),
    { seed: 1 },
  );
});

it("finds a value's own text", () => {
  const textAt = textsIn('{"data":[{"example":null},{"example":{ "a": 10.50 }}]}');
  expect([0, 1, 2].map((index) => textAt('data', index, 'example'))).toEqual([
    'null',
    '{ "a": 10.50 }',
    undefined,
  ]);
});
