import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toEventRecord } from './event-record.js';
import { MAX_EVENT_BYTES, isRejection, readEvent, type Event } from './event.js';
import { MAX_NESTING } from './json-spans.js';

const seed = 20270102;
const numRuns = Number(process.env.FUZZ_RUNS ?? 3000);
const read = (text: string | Buffer): any => readEvent(Buffer.from(text));
const event = (fields) => read(JSON.stringify({ workspace: 'acme', type: 'a.b', data: 1, ...fields }));
const space = fc.string({ unit: fc.constantFrom(' ', '\t', '\r', '\n'), maxLength: 3 });
const json = fc
  .tuple(
    fc.jsonValue({
      stringUnit: fc.oneof(
        fc.constantFrom(...'"\\{}[],: '.split('')),
        fc.string({ unit: 'binary', maxLength: 1 }),
      ),
    }),
    fc.nat(2),
  )
  .map(([value, indent]) => JSON.stringify(value, null, indent));

it('finds the exact bytes of data, wherever it stands among other members', () => {
  const members = (data, other) => [
    ['"workspace"', '"acme"'],
    ['"type"', '"a.b"'],
    ['"other"', other],
    ['"d\\u0061ta"', data],
  ];
  fc.assert(
    fc.property(json, json, space, fc.nat(3), (data, other, gap, turn) => {
      const all = members(data, other).map(([name, value]) => `${gap}${name}${gap}:${gap}${value}${gap}`);
      const record = `${gap}{${[...all.slice(turn), ...all.slice(0, turn)].join(',')}}${gap}`;
      const found = read(record);
      expect(found.data.toString()).toBe(data);
      expect(read((toEventRecord(found) as { value: Buffer }).value).data.toString()).toBe(data);
    }),
    { seed, numRuns: Math.ceil(numRuns / 3) },
  );
});

it('accepts a damaged record only if it is still JSON, and then agrees with the parser on data', () => {
  fc.assert(
    fc.property(json, fc.nat(), fc.constantFrom('', ...'"\\{}[],:0 '.split('')), (data, at, damage) => {
      const record = `{"workspace":"acme","data":${data},"type":"a.b"}`;
      const bytes = Buffer.from(
        record.slice(0, at % record.length) + damage + record.slice((at % record.length) + 1),
      );
      const found = readEvent(bytes);
      if (!isRejection(found))
        expect(JSON.parse(found.data.toString())).toEqual(JSON.parse(bytes.toString()).data);
    }),
    { seed, numRuns },
  );
});

it.for([
  '2027-01-02T10:00:00Z',
  '2027-01-02t10:00:00.000000z',
  '2027-01-02 07:00:00-03:00',
  '2027-01-02T07:00:00-0300',
  '2027-01-02 11:00:00+01',
  '2027-01-02 10:00:00 +0000',
])('reads the time %s', (occurredAt) => {
  expect(event({ occurredAt }).occurredAt).toBe(Date.UTC(2027, 0, 2, 10));
});

it('reads a fraction of any length down to its milliseconds', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^0{0,3}\d{1,15}$/), fc.constantFrom('Z', '+00:00'), (digits, zone) => {
      const ms = Number(digits.padEnd(3, '0').slice(0, 3));
      expect(event({ occurredAt: `2027-01-02T10:00:00.${digits}${zone}` }).occurredAt).toBe(
        Date.UTC(2027, 0, 2, 10, 0, 0, ms),
      );
    }),
    { seed, numRuns: Math.ceil(numRuns / 10) },
  );
});

it.for([
  [{ occurredAt: '2027-01-02T10:00:00' }, 'occurredAt must be a time with a zone'],
  [{ occurredAt: '01/02/2027' }, 'occurredAt must be a time with a zone'],
  [{ occurredAt: '0000-01-01T00:00:00Z' }, 'occurredAt is out of range'],
  [{ occurredAt: 1798884000 }, 'occurredAt must be a string'],
  [{ id: 'é' }, 'id must be 1 to 255 printable'],
  [{ id: 'x'.repeat(256) }, 'id must be 1 to 255 printable'],
  [{ orderingKey: 'a\0' }, 'orderingKey must be valid Unicode'],
  [{ data: undefined }, 'data is required'],
  [{ type: 'a\r\nb' }, 'type must be words'],
] as const)('rejects %j by naming the field', ([fields, message]) => {
  expect(event(fields).message).toContain(message);
});

it('takes null for an absent optional field', () => {
  expect(event({ id: null, occurredAt: null, orderingKey: null })).toMatchObject({
    id: undefined,
    workspace: 'acme',
  });
});

it('rejects a field given twice, bytes that are not UTF-8, and deep nesting', () => {
  const nested = (depth) =>
    read(`{"workspace":"a","type":"b","data":${'['.repeat(depth)}${']'.repeat(depth)}}`);
  expect(read('{"workspace":"a","workspace":"b","type":"c","data":1}').message).toBe(
    'workspace is given twice',
  );
  expect(read(Buffer.from('{"workspace":"a","type":"b","data":"João"}', 'latin1')).message).toContain(
    'UTF-8',
  );
  expect(isRejection(nested(MAX_NESTING))).toBe(false);
  expect(nested(MAX_NESTING + 1).reason).toBe('TOO_DEEP');
});

it('never quotes the payload in a reason', () => {
  expect(read('{"data":MARKER}').message).not.toContain('MARKER');
});

it('makes no record that the router would find too large', () => {
  const full: Event = event({ data: 'x'.repeat(MAX_EVENT_BYTES - 50) });
  expect(toEventRecord(full)).toMatchObject({ reason: 'TOO_LARGE' });
});
