import fc from 'fast-check';
import { expect, it } from 'vitest';
import { childSpans, skipSpace } from './json-spans.js';
import { JsonSyntaxError, checkJson } from './json-syntax.js';

const seed = 20270102;
const numRuns = Number(process.env.FUZZ_RUNS ?? 5000);

function expectSameVerdictAsJsonParse(text: string) {
  const json = Buffer.from(text);
  try {
    JSON.parse(json.toString());
  } catch {
    expect(() => checkJson(json)).toThrow(JsonSyntaxError);
    return;
  }
  expect(checkJson(json)).toEqual(childSpans(json, skipSpace(json, 0)));
}

// prettier-ignore
const token = fc.constantFrom(
  ...'{}[]",:\\/ \t\r\n\f\0\u001f\u007f\u00a0\ufeff-+.eE019aFgué'.split(''),
  'true', 'false', 'null', 'nul', 'True', '"a"', '"a":', '\\u', '\\u00e9', '\\ud800', '\\n', '\\x', '00', '1e', 'NaN',
);

it('agrees with JSON.parse on runs of tokens, bare and inside a string, an array and an object', () => {
  const frame = fc.constantFrom(['', ''], ['"', '"'], ['[', ']'], ['{"a":', '}'], ['{', '}']);
  fc.assert(
    fc.property(fc.array(token, { maxLength: 6 }), frame, (tokens, [open, close]) =>
      expectSameVerdictAsJsonParse(open + tokens.join('') + close),
    ),
    { seed, numRuns },
  );
});

it('agrees with JSON.parse on whole and damaged documents', () => {
  fc.assert(
    fc.property(
      fc.jsonValue(),
      fc.nat(2),
      fc.nat(),
      fc.nat(1),
      token,
      (value, indent, place, cut, damage) => {
        const text = JSON.stringify(value, null, indent);
        const at = place % (text.length + 1);
        expectSameVerdictAsJsonParse(text);
        expectSameVerdictAsJsonParse(text.slice(0, at));
        expectSameVerdictAsJsonParse(text.slice(0, at) + damage + text.slice(at + cut));
      },
    ),
    { seed, numRuns: numRuns / 5 },
  );
});

it('says at which byte the text goes wrong', () => {
  expect(() => checkJson(Buffer.from('{"é":[1,]}'))).toThrow('at position 9');
});
