import { describe, expect, it } from 'vitest';
import { DataSchema, InvalidSchema } from './data-schema.js';

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema';

const compile = (schema: unknown) =>
  new DataSchema(typeof schema === 'string' ? schema : JSON.stringify(schema));

function check(schema: unknown, json: string) {
  const mismatch = compile(schema).check(json, 'data');
  return mismatch && `${mismatch.field} ${mismatch.fault}`;
}

describe('a schema', () => {
  it.each([
    [true, 'null'],
    [{ multipleOf: 0.01 }, '10.50'],
    [{ items: { multipleOf: 0.01 } }, '[19.99, 0.07, -4.35, 0, 1e3, 123456789012.34]'],
    [{ type: 'integer', format: 'int64', multipleOf: 3 }, '9007199254740993'],
    [{ type: 'integer', multipleOf: 1 }, `1${'0'.repeat(400)}`],
    ['{"exclusiveMaximum":9223372036854775808}', '9223372036854775807'],
    [{ uniqueItems: true }, '[9007199254740992, 9007199254740993, 1, "1", [], {}]'],
    [{ format: 'unheard-of', 'x-note': 1 }, '"a"'],
    [{ pattern: '^\\p{L}+\\u0021$' }, '"João!"'],
    [{ properties: { a: { pattern: '^a' }, b: { pattern: '^b' } } }, '{"a":"a","b":"b"}'],
    [{ type: 'array', items: { $ref: '#' } }, '['.repeat(128) + ']'.repeat(128)],
  ])('%j accepts good data', (schema, json) => expect(check(schema, json)).toBeUndefined());

  it.each([
    [false, '1', 'data boolean schema is false'],
    [{ required: ['constructor'] }, '{}', 'data.constructor is required'],
    [
      { properties: { 'a/b': { items: { type: 'number' } } } },
      '{"a/b":[1,"SECRET"]}',
      'data.a/b[1] must be number',
    ],
    [{ additionalProperties: { type: 'number' } }, '{"SECRET":"SECRET"}', 'data.* must be number'],
    [{ additionalProperties: false }, '{"SECRET":1}', 'data must not have additional properties'],
    [{ propertyNames: { maxLength: 1 } }, '{"SECRET":1}', 'data property name must be valid'],
    [{ multipleOf: 0.01 }, '10.505', 'data must be a multiple of 0.01'],
    [{ exclusiveMinimum: 0 }, '0', 'data must be > 0'],
    [{ uniqueItems: true }, '[{"a":1,"b":2},{"b":2.0,"a":1}]', 'data must not have duplicate items'],
    [{ format: 'date-time' }, '"SECRET"', 'data must match format "date-time"'],
    [{ pattern: '^\0' }, '"SECRET"', 'data must match pattern "^?"'],
    [{ $schema: DRAFT_07, items: [{ type: 'string' }] }, '[1]', 'data[0] must be string'],
    [{ items: [{ type: 'string' }] }, '[1]', 'data[0] must be string'],
    [{ $schema: DRAFT_2020, prefixItems: [{ type: 'string' }] }, '[1]', 'data[0] must be string'],
  ])('%j names the path of a fault, and quotes no data', (schema, json, message) => {
    expect(check(schema, json)).toBe(message);
  });

  it.each([
    [{ type: 'strnig' }, /not valid JSON Schema: \/type/],
    [{ multipleOf: 0 }, /not valid JSON Schema: \/multipleOf/],
    [{ $schema: 'http://json-schema.org/draft-04/schema#' }, /draft-07 or 2020-12/],
    [{ $ref: 'https://schemas.test/payment.json' }, /outside itself/],
    [{ $async: true }, /\$async/],
    [{ items: { $async: true, type: 'string' } }, /async/],
    [{ pattern: '(?=a)' }, /lookaround/],
    [{ $ref: '#' }, /loops/],
    [{ $defs: { a: { $ref: '#/$defs/b' }, b: { $ref: '#/$defs/a' } }, $ref: '#/$defs/a' }, /loops/],
    [{ description: 'a'.repeat(300_000) }, /256 KiB/],
  ])('is refused, case %#', (schema, message) => {
    expect(() => compile(schema)).toThrow(InvalidSchema);
    expect(() => compile(schema)).toThrow(message);
  });

  it('may share its $id with another', () => {
    const $id = 'https://schemas.test/payment.json';
    expect([check({ $id, type: 'string' }, '1'), check({ $id, type: 'number' }, '1')]).toEqual([
      'data must be string',
      undefined,
    ]);
  });

  // Each would otherwise run for minutes, or crash.
  const twice = { items: { $ref: '#' } };
  const objects = JSON.stringify(Array.from({ length: 70_000 }, (_, id) => ({ id })));
  it.each([
    ['a pattern that backtracks', { pattern: '^(a+)+$' }, `"${'a'.repeat(100_000)}!"`, /must match/],
    ['a format that backtracks', { format: 'url' }, `"http://${'a:'.repeat(100_000)} "`, /must match/],
    [
      'references that multiply',
      { allOf: [twice, twice] },
      '['.repeat(100) + ']'.repeat(100),
      /too much work/,
    ],
    [
      'a loop that only some data enters',
      { items: { allOf: [{ $ref: '#/items' }] } },
      '[1]',
      /too much work/,
    ],
    ['errors that pile up', { type: 'array', contains: { $ref: '#' } }, objects, /too much work/],
    ['many unique objects', { uniqueItems: true }, objects, /^undefined$/],
  ])('comes to an end with %s', (_, schema, json, message) => {
    expect(String(check(schema, json))).toMatch(message);
  });
});
