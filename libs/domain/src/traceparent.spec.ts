import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cleanTraceparent, formatTraceparent, parseTraceparent } from './traceparent.js';

const [TRACE, SPAN] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const VALID = `00-${TRACE}-${SPAN}-01`;
const id = (digits: number) =>
  fc.bigInt(1n, 16n ** BigInt(digits) - 1n).map((value) => value.toString(16).padStart(digits, '0'));

it('reads what it writes', () => {
  const contexts = fc.record({ traceId: id(32), spanId: id(16), traceFlags: fc.nat(255) });
  const holds = fc.property(contexts, (context) => {
    expect(parseTraceparent(Buffer.from(formatTraceparent(context)))).toEqual(context);
  });
  fc.assert(holds, { seed: 1 });
});

it('keeps only the known fields of a later version', () => {
  expect(cleanTraceparent(`01-${TRACE}-${SPAN}-01-more\r\nx: y`)).toBe(VALID);
});

it.each([
  undefined,
  7,
  '',
  VALID.toUpperCase(),
  `${VALID}-more`,
  `${VALID}, ${VALID}`,
  `ff-${TRACE}-${SPAN}-01`,
  `00-${'0'.repeat(32)}-${SPAN}-01`,
  `00-${TRACE}-${'0'.repeat(16)}-01`,
])('ignores %j', (header) => expect(parseTraceparent(header)).toBeUndefined());
