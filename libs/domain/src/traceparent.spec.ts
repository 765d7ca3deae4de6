import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cleanTraceparent, formatTraceparent, parseTraceparent } from './traceparent.js';

const [TRACE, SPAN] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const numRuns = Number(process.env.FUZZ_RUNS ?? 1000);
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

/** Field by field, as the standard describes it. */
function readByFields(header: string) {
  const [version = '', traceId = '', spanId = '', flags = '', ...more] = header.trim().split('-');
  const isHex = (text: string, digits: number) =>
    text.length === digits && Buffer.from(text, 'hex').toString('hex') === text;
  if (!isHex(version, 2) || !isHex(traceId, 32) || !isHex(spanId, 16) || !isHex(flags, 2)) return undefined;
  if (version === 'ff' || (version === '00' && more.length > 0)) return undefined;
  if (BigInt(`0x${traceId}`) === 0n || BigInt(`0x${spanId}`) === 0n) return undefined;
  return { traceId, spanId, traceFlags: Number(`0x${flags}`) };
}

it('agrees with a reading by fields on damaged headers', () => {
  const whole = fc.constantFrom(
    VALID,
    `f0-${TRACE}-${SPAN}-ff-x`,
    `00-${'0'.repeat(31)}1-1${'0'.repeat(15)}-00`,
  );
  const damage = fc.string({ unit: fc.constantFrom(...'0fFg- \n'.split('')), maxLength: 2 });
  const holds = fc.property(whole, fc.nat(57), fc.nat(2), damage, (text, at, cut, added) => {
    const header = text.slice(0, at) + added + text.slice(at + cut);
    expect(parseTraceparent(header)).toEqual(readByFields(header));
  });
  fc.assert(holds, { seed: 1, numRuns });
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
