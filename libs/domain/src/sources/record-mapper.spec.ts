import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_EVENT_BYTES } from '../event.js';
import { cloudEventId } from './cloud-events.js';
import { packHeaders, unpackHeaders, type Mapping } from './mapping.js';
import { RecordMapper } from './record-mapper.js';

const base = { workspace: { constant: 'acme' }, type: { constant: 'a.b' } };
const cloud = { format: 'cloudevents', type: { pointer: '/type' } } as const;

function read(mapping: Partial<Mapping>, value: string | null, headers: Record<string, string> = {}): any {
  const result = new RecordMapper({ ...base, ...mapping }).read({
    key: null,
    value: value === null ? null : Buffer.from(value),
    headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, Buffer.from(text)])),
  });
  return 'data' in result ? { ...result, data: result.data.toString() } : result;
}

it('finds any data under any name, as it was written', () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), fc.nat(3), (name, value, indent) => {
      const data = JSON.stringify(value, null, indent);
      const pointer = `/list/1/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
      const json = ` {"list": [ "]", {${JSON.stringify(name)} : ${data} } ] }\n`;
      expect(read({ data: { pointer } }, json).data).toBe(data);
      expect(read({}, json).data).toBe(json.trim());
    }),
    { seed: 1 },
  );
});

it('keeps the digits of numbers, and reads epoch times in both units', () => {
  const mapping = { workspace: { pointer: '/0' }, id: { pointer: '/1' }, occurredAt: { pointer: '/2' } };
  for (const time of ['1798884000.5', '1798884000500', '"2027-01-02T11:00:00.5+01:00"']) {
    expect(read(mapping, `[12345678901234567890, 1.50, ${time}]`)).toMatchObject({
      workspace: '12345678901234567890',
      id: '1.50',
      occurredAt: 1798884000500,
    });
  }
});

it.for(
  [
    [null, 'The record has no value'],
    ['{"w":', 'not valid JSON'],
    ['{"w":null}', 'workspace is required (read from pointer /w)'],
    ['{"w":{}}', 'workspace must be a string or a number'],
    ['{"w":"a","\\u0077":"b"}', 'workspace is given twice'],
    [`{"w":"a","x":${'['.repeat(200)}${']'.repeat(200)}}`, 'nested deeper'],
    [`{"w":"a","x":"${'x'.repeat(MAX_EVENT_BYTES)}"}`, 'over the limit'],
  ].map(([value, message]) => ({ value, message })),
)('rejects with "$message"', ({ value, message }) => {
  expect(read({ workspace: { pointer: '/w' } }, value!)).toMatchObject({
    message: expect.stringContaining(message!),
    type: 'a.b',
  });
});

it('passes over other types before it looks at the value', () => {
  expect(read({ type: { header: 't' }, types: ['a.*'] }, 'not JSON', { t: 'b' })).toMatchObject({
    isIgnored: true,
  });
});

it('reads a CloudEvent the same in every form', () => {
  const mapping = { ...cloud, workspace: { pointer: '/data/w' } };
  const data = '{"w": 1.0}';
  const head = '{"id":"1","source":"/s","type":"a.b"';
  for (const event of [
    read(mapping, data, { ce_id: '1', ce_source: '/s', ce_type: 'a.b' }),
    read(mapping, `${head},"data":${data}}`),
    read(mapping, `${head},"data_base64":"${btoa(data)}"}`),
  ]) {
    expect(event).toMatchObject({ id: '/s#1', workspace: '1.0', type: 'a.b', data });
  }
  expect(read(cloud, `${head}}`).data).toBe('null');
  expect(read(cloud, '{"id":"1","type":"a.b"}').message).toBe('source is required in a CloudEvent');
});

it('gives CloudEvents of different sources different ids, which always fit', () => {
  expect(cloudEventId('a#b', 'c')).not.toBe(cloudEventId('a', 'b#c'));
  expect(cloudEventId('é'.repeat(300), '1')).toMatch(/^ce_[\w-]{43}$/);
});

it('keeps headers of any bytes, and the last of a repeated one', () => {
  const bytes = Buffer.from([0, 255]);
  const packed = packHeaders({ key: null, value: null, headers: { a: [Buffer.from('x'), bytes], b: null } });
  expect(unpackHeaders(JSON.parse(packed))).toEqual({ a: bytes });
});
