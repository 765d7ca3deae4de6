import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MASK, Masker, maskUrl } from './masking.js';

const seed = 20270102;
const json = (text) => JSON.stringify(text).slice(1, -1);
const hex = (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0');
const encoders = [
  (text) => text,
  json,
  (text) => json(text).replaceAll('/', '\\/'),
  (text) => text.replace(/\W/g, (unit) => `\\u${hex(unit)}`),
  encodeURIComponent,
  (text) => new URLSearchParams({ '': text }).toString().slice(1),
  (text) => text.replace(/\W/gu, (character) => `&#${character.codePointAt(0)};`),
  (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;'),
];
const character = fc.oneof(fc.constantFrom(...Array.from('\\"%&+/ ;é日😀')), fc.stringMatching(/^[a-f0-9]$/));
const secret = fc.string({ unit: character, maxLength: 20 }).map((text) => `SEC${text}RET`);

it('hides a secret under any two layers of escaping', () => {
  const encoder = fc.constantFrom(...encoders);
  fc.assert(
    fc.property(secret, encoder, encoder, (text, inner, outer) => {
      const echoed = Buffer.from(`before ${outer(inner(text))} after`);
      expect(new Masker([text, text.padEnd(100, '.')]).excerpt(echoed, 4096)).toBe(`before ${MASK} after`);
    }),
    { seed, numRuns: 2000 },
  );
});

it('hides a secret wherever the cut falls', () => {
  fc.assert(
    fc.property(secret, fc.integer({ min: 1, max: 40 }), (text, limit) => {
      expect(new Masker([text]).excerpt(Buffer.from(`.....${json(text)}`), limit)).not.toContain('S');
    }),
    { seed },
  );
});

it('gives storable text within the limit for any bytes', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200 }), fc.integer({ min: 4, max: 100 }), (bytes, limit) => {
      const text = new Masker(['a']).excerpt(Buffer.from(bytes), limit);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit);
      expect(text).not.toMatch(/\p{Cs}/u);
      expect(text).not.toContain('\0');
    }),
    { seed, numRuns: 500 },
  );
});

it('cuts between characters', () => {
  expect(new Masker([]).excerpt(Buffer.from('ab😀'), 5)).toBe('ab');
});

it('hides secrets that overlap, and a short one only as a word', () => {
  expect(new Masker(['abcdef', 'defghi', '2']).excerpt(Buffer.from('abcdefghi 2027 v=2'), 99)).toBe(
    `${MASK} 2027 v=${MASK}`,
  );
});

it('takes credentials and the query out of a URL', () => {
  expect(maskUrl('https://user:pass@shop.test/hooks?token=1#part')).toBe(`https://shop.test/hooks?${MASK}`);
});

it('hides a long secret that runs far past the cut, without reading far past it', () => {
  const long = Array.from({ length: 1000 }, (_, index) => `k/${index}`).join('');
  const masker = new Masker([long]);

  expect(masker.lookAheadBytes).toBeLessThan(1000);
  expect(masker.excerpt(Buffer.from(`key ${encodeURIComponent(long)}`), 4096)).toBe(`key ${MASK}`);
});

it('masks everything rather than follow matches without end', () => {
  const secrets = Array.from({ length: 19 }, (_, index) => 'a'.repeat(4 + index));
  expect(new Masker(secrets).excerpt(Buffer.from(`%41 &amp; ${'a'.repeat(65_000)}`), 4096)).toBe(MASK);
});
