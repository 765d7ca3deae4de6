import fc from 'fast-check';
import { expect, it } from 'vitest';
import { arrayElements } from './array-elements.js';

const split = (json: string) => arrayElements(Buffer.from(json), 100)?.map(String);

function attempt(read: () => unknown) {
  try {
    return read();
  } catch {
    return 'refused';
  }
}

it('gives each element as it was written', () => {
  expect(split(' [ {"a": "],"} ,\r\n10.50,[1, 2]] ')).toEqual(['{"a": "],"}', '10.50', '[1, 2]']);
});

it('passes over what is no array', () => {
  expect(split('{"a":[]}')).toBeUndefined();
});

it('accepts just what JSON.parse accepts, once each element is parsed', () => {
  const token = fc.constantFrom('[', ']', ']', ',', ',', ' ', ':', '{}', '{', '}', '1', '"a"', '"');
  fc.assert(
    fc.property(fc.array(token, { maxLength: 7 }), (tokens) => {
      const json = `[${tokens.join('')}`;
      expect(attempt(() => split(json)!.map((element) => JSON.parse(element)))).toEqual(
        attempt(() => JSON.parse(json)),
      );
    }),
    { numRuns: 5000 },
  );
});
