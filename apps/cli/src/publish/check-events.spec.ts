import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { Catalog } from '#domain/catalog.js';
import { checkEvents } from './check-events.js';

const event = (data = '1', more = '') => `{${more}"workspace":"acme","type":"a.b","data":${data}}`;
const pretty = (type: string, data: string) =>
  `{\n  "workspace": "acme",\n  "type": ${type},\n  "data": ${data}\n}`;
const good = event();
const catalog = new Catalog([
  { name: 'a.b', schema: null },
  { name: 'strict', schema: '{"required":["amount"]}' },
]);

/** Each event's data, or its fault. */
async function check(text: string | Buffer, chunkBytes = 65_536): Promise<string[]> {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes));
  const results = [];
  for await (const result of checkEvents(Readable.from(chunks), catalog)) {
    const text = 'message' in result ? result.message : /"data":(.*)\}$/s.exec(result.value.toString())![1];
    results.push(`${result.line}: ${text}`);
  }
  return results;
}

describe('checking a file of events', () => {
  it.each([
    ['nothing', ' \n', []],
    ['an empty array', '[ ]', []],
    ['one object', pretty('"a.b"', '{ "a":\r\n10.50 }'), ['1: { "a":\r\n10.50 }']],
    ['an array', `[\n${event('"]"')} ,\n\n${event('"\\"日本"')}\n]\n`, ['2: "]"', '4: "\\"日本"']],
    ['JSON Lines', `\ufeff${event('1')}\r\n\r\n\t${event('[2]')}`, ['1: 1', '3: [2]']],
    ['joined files', `\ufeff[${event('1')}]\n\ufeff${event('2')}\n`, ['1: 1', '2: 2']],
    ['a repeated event', `${event('1', '"id":"x",')}\n${event('1', '"id":"x",')}`, ['1: 1', '2: 1']],
  ])('reads %s, wherever its chunks end', async (_, text, expected) => {
    for (const chunkBytes of [1, 2, 7, 65_536]) expect(await check(text, chunkBytes)).toEqual(expected);
  });

  it.each([
    ['a missing field', `${good}\n{"type":"a.b","data":1}`, /^2: workspace is required/],
    ['a field in a long event', pretty('7', '1'), /^3: type must be a string/],
    ['an unknown type', pretty('"c.d"', '1'), /^3: type c.d is not in the catalog/],
    ['data that fails its schema', pretty('"strict"', '{}'), /^4: data.amount is required/],
    ['a value that JSON lacks', pretty('"a.b"', 'NaN'), /^4: .*not valid JSON/],
    ['an unclosed line', `${good}\n${good.slice(0, -1)}\n${good}\n`, /^2: .*not closed/],
    [
      'an unclosed line in a big file',
      `${good.slice(0, -1)}\n${`${good}\n`.repeat(40_000)}`,
      /^1: .*not closed/,
    ],
    ['an unclosed quote', `${good}\n${event('"a')}\n${good}\n`, /^2: .*not valid JSON/],
    ['a title', `Events\n${good}`, /^1: .*not valid JSON/],
    ['a number', `${good}\n7\n`, /^2: .*must be a JSON object/],
    ['a missing comma', `[\n${good}\n${good}]`, /^2: A comma or ]/],
    ['a trailing comma', `[\n${good},\n]`, /^2: An event must follow/],
    ['commas without an array', `${good},\n${good}`, /^1: Commas between/],
    ['an unclosed array', `[\n${good}\n`, /^2: .*closing ]/],
    ['Latin-1', Buffer.from(pretty('"a.b"', '"João"'), 'latin1'), /^4: .*not UTF-8/],
    ['a huge event', `${good}\n${event(`"${'x'.repeat(3e6)}"`)}`, /^2: .*1 MiB/],
    ['a huge list', pretty('"a.b"', `[${'\n"item",'.repeat(3e5)}1]`), /^1: .*1 MiB/],
    ['deep nesting', event('['.repeat(1e5) + ']'.repeat(1e5)), /^1: .*nested deeper/],
    ['a reused id', `${event('1', '"id":"x",')}\n${event('2', '"id":"x",')}`, /^2: id x is also on line 1/],
  ])('names the line of %s', async (_, text, fault) => {
    expect((await check(text)).at(-1)).toMatch(fault);
  });
});
