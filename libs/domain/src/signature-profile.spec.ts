import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ProfileSigner, signatureProfileSchema } from './signature-profile.js';

const numRuns = Number(process.env.FUZZ_RUNS ?? 500);
const signer = (fields: object, untilMs = 0) =>
  new ProfileSigner(signatureProfileSchema.parse({ header: 'x-signature', ...fields }), {
    secret: 'whsec_new',
    previous: { secret: 'old', untilMs },
  });
const hmac = (key: string, text: string) => createHmac('sha256', key).update(text).digest('hex');

it('signs any body as it is, also one that looks like a template', () => {
  const texts = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('{id}', '{signature}', '$&'));
  fc.assert(
    fc.property(texts, (body) => {
      const value = signer({ signed: '{id}:{timestamp}:{body}!' }).headerValue('d', 7999, Buffer.from(body));
      expect(value).toBe(hmac('whsec_new', `d:7:${body}!`));
    }),
    { seed: 1 },
  );
});

it('fills any template as plain replacing does, and refuses one with another placeholder', () => {
  const part = fc.constantFrom('{id}', '{timestamp}', '{', '}', 'id', 'v1=', ',', '$&', ' ');
  const side = fc.string({ unit: part, maxLength: 4 });
  const fill = (text: string) => text.replaceAll('{id}', '<d>').replaceAll('{timestamp}', '7');
  fc.assert(
    fc.property(side, side, side, side, (a, b, c, d) => {
      const sign = () =>
        signer({ signed: `${a}{body}${b}`, value: `${c}{signature}${d}` }).headerValue(
          '<d>',
          7999,
          Buffer.from('[]'),
        );
      if ([a, b, c, d].some((text) => /\{(?!id\}|timestamp\})\w+\}/.test(text)))
        expect(sign).toThrow('may use only');
      else expect(sign()).toBe(fill(c) + hmac('whsec_new', `${fill(a)}[]${fill(b)}`) + fill(d));
    }),
    { seed: 1, numRuns },
  );
});

it.each([
  ['t={timestamp},v1={signature}', 't=0,v1=NEW,v1=OLD'],
  ['h1={signature};ts={timestamp}', 'h1=NEW;h1=OLD;ts=0'],
  ['sha256={signature}', 'sha256=OLD'],
  ['v1,{signature}', 'v1,OLD'],
])('fills %s during an overlap as %s', (value, expected) => {
  expect(signer({ value }, 1).headerValue('d', 0, Buffer.from('{}'))).toBe(
    expected.replace('NEW', hmac('whsec_new', '{}')).replace('OLD', hmac('old', '{}')),
  );
});

it.each([
  { signed: '{timestamp}' },
  { signed: '{body}{signature}' },
  { value: '{signature}{body}' },
  { value: '{signature}{previous}' },
  { value: '{signature}\r\n' },
])('refuses %j', (fields) => expect(() => signer(fields)).toThrow());
