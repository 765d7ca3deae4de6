import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Candidate } from '../selection.js';
import { filterSchema } from './filter-schema.js';

const passes = (filter: object, json: string) =>
  new Candidate(Buffer.from(json), 0).whyExcluded({ filter: filterSchema.parse(filter) }) === undefined;

describe('matching', () => {
  const data = JSON.stringify({
    amount: 100,
    text: '100',
    nothing: null,
    customer: { country: 'BR' },
    tags: ['a', 'b'],
    lines: [{ sku: 'x', units: 1 }, null, { sku: 'y', units: 5, notes: ['gift'] }],
  });

  it.each<[object, boolean]>([
    [{}, true],
    [{ amount: { $gte: 100 }, 'customer.country': { $in: ['BR'] } }, true],
    [{ amount: { $gt: 100 } }, false],
    [{ amount: { $gt: 1, $lt: 100 } }, false],
    [{ amount: '100' }, false],
    [{ text: { $gte: 1 } }, false],
    [{ text: { $lt: '2' } }, true],
    [{ missing: { $lt: 1 } }, false],
    [{ nothing: { $lte: 0 } }, false],
    [{ customer: { $lt: 'z' } }, false],
    [{ nothing: null, 'missing.too': null }, true],
    [{ missing: { $ne: 1, $nin: [1], $exists: false } }, true],
    [{ nothing: { $exists: true } }, true],
    [{ tags: 'b', 'tags.0': 'a' }, true],
    [{ tags: { $ne: 'b' } }, false],
    [{ tags: { $all: ['b', 'a'] } }, true],
    [{ tags: { $elemMatch: { $eq: 'b' } } }, true],
    [{ 'lines.sku': 'x', 'lines.units': 5, 'lines.notes': 'gift' }, true],
    [{ lines: { $elemMatch: { sku: 'x', units: 5 } } }, false],
    [{ lines: { $elemMatch: { sku: 'y', units: { $not: { $lt: 5 } } } } }, true],
    [{ $or: [{ amount: 1 }, { $and: [{ tags: 'a' }, { tags: 'b' }] }] }, true],
    [{ $nor: [{ amount: 1 }, { tags: 'a' }] }, false],
    [{ 'text.length': { $exists: true } }, false],
    [{ 'tags.length': 2 }, false],
  ])('%j gives %s', (filter, expected) => expect(passes(filter, data)).toBe(expected));

  it('compares integers of any size exactly', () => {
    const most = BigInt(Number.MAX_SAFE_INTEGER);
    const near = (around: bigint) => fc.bigInt(around - 4n, around + 4n);
    const integer = fc.oneof(near(most), near(-most), near(0n), fc.bigInt(-(10n ** 400n), 10n ** 400n));
    const property = fc.property(integer, integer, (given, operand) => {
      const filter = (name: string) => JSON.parse(`{"n":{"${name}":${operand}}}`);
      if (operand > most || operand < -most) return !filterSchema.safeParse(filter('$eq')).success;
      return Object.entries({ $eq: given === operand, $gt: given > operand, $lte: given <= operand }).every(
        ([name, expected]) => passes(filter(name), `{"n":${given}}`) === expected,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('decides every filter that it accepts on any data, and its negation the other way', () => {
    const name = fc.constantFrom('a', 'b', 'a.b', 'a.0', 'length', 'toString');
    const scalar = fc.constantFrom(0, 1, 'a', true, null);
    const operator = fc.constantFrom(
      ...'$eq $ne $gt $lte $in $nin $all $exists $not $elemMatch $or'.split(' '),
    );
    const tree = (key: fc.Arbitrary<string>) =>
      fc.letrec((tie) => ({
        value: fc.oneof({ maxDepth: 4 }, scalar, tie('object'), fc.array(tie('value'), { maxLength: 2 })),
        object: fc.dictionary(key, tie('value'), { minKeys: 1, maxKeys: 2, noNullPrototype: true }),
      }));
    const filters = tree(fc.oneof(name, operator)).object.filter(
      (each) => filterSchema.safeParse(each).success,
    );
    const property = fc.property(filters, tree(name).value, (filter, value) => {
      const json = JSON.stringify(value);
      return passes(filter, json) !== passes({ $nor: [filter] }, json);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('decides long lists, long paths and many conditions on a 1 MiB array', () => {
    const numbers = `{"a":[${'0,'.repeat(500_000)}0]}`;
    const objects = `{"a":[${'{"b":0},'.repeat(130_000)}0]}`;
    expect(passes({ a: 1 }, numbers)).toBe(false);
    expect(passes({ 'a.b': 1 }, objects)).toBe(false);
    const $in = Array.from({ length: 100 }, (_, index) => index + 1);
    expect(passes({ a: { $in } }, numbers)).toBe(false);
    expect(passes({ a: { $all: [0, ...$in.slice(1)] } }, numbers)).toBe(false);
    expect(passes({ a: { $elemMatch: { [`${'b.'.repeat(4000)}b`]: 1 } } }, objects)).toBe(false);
    expect(passes({ $or: $in.slice(0, 50).map((bound) => ({ a: { $gt: bound } })) }, numbers)).toBe(false);
  });

  it('parses data once, and only for a filter', () => {
    const json = Buffer.from('null');
    const read = vi.spyOn(json, 'toString');
    const candidate = new Candidate(json, 0);
    expect(candidate.whyExcluded({ filter: null })).toBeUndefined();
    expect(read).not.toHaveBeenCalled();
    for (const a of [1, 2]) expect(candidate.whyExcluded({ filter: { a } })).toBe('FILTERED_OUT');
    expect(read).toHaveBeenCalledOnce();
  });
});

it.each([
  ['[]', '', 'must be an object'],
  ['{"$where":"true"}', '$where', 'is not one of $and'],
  ['{"a":{"$regex":"b"}}', 'a/$regex', 'is not one of $eq'],
  ['{"a":{"b":1}}', 'a/b', 'a path such as a.b'],
  ['{"a":[1]}', 'a', 'must be a string'],
  ['{"a":{}}', 'a', 'must not be empty'],
  ['{"a":{"$in":[1,9007199254740993]}}', 'a/$in/1', 'not exact'],
  ['{"a":{"$gt":true}}', 'a/$gt', 'must be a number or a string'],
  ['{"$or":[]}', '$or', '1 to 100 items'],
  ['{"__proto__":1}', '__proto__', 'reserved'],
  ['{"a.constructor.name":"Object"}', 'a.constructor.name', 'reserved'],
  ['{"a..b":1}', 'a..b', 'joined by dots'],
  ['{"a":"\\u0000"}', 'a', 'NUL'],
  [`{"a":${'{"$not":'.repeat(6)}{"$eq":1}${'}'.repeat(7)}`, `a${'/$not'.repeat(6)}`, 'deeper than 5'],
  [`{"$or":[${'{"a":1},'.repeat(50)}{"a":1}]}`, '', 'at most 50 conditions'],
  [`{"a":"${'b'.repeat(9000)}"}`, '', 'at most 8192 bytes'],
])('refuses filter %#', (json, path, message) => {
  const issues = filterSchema.safeParse(JSON.parse(json)).error?.issues ?? [];
  expect(issues.map((issue) => [issue.path.join('/'), issue.message])).toEqual([
    [path, expect.stringContaining(message)],
  ]);
});
