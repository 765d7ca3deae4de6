import { expect, it } from 'vitest';
import { MASK } from '#domain/masking.js';
import { checkHeaders } from './custom-headers.js';

const check = (headers: Record<string, string>) =>
  checkHeaders(headers, { prefix: 'x-', hasUserinfo: false });

it('keeps names as written, and drops the spaces that HTTP would', () => {
  const headers = { 'User-Agent': 'acme', 'X-Api-Key': 'a b', Authorization: '' };
  expect(check({ ...headers, 'X-Api-Key': ' a b\t' })).toEqual(headers);
});

it.each([
  'Host',
  'Content-Length',
  'Transfer-Encoding',
  'Connection',
  'Keep-Alive',
  'Upgrade',
  'Expect',
  'TE',
  'Webhook-Anything',
  'X-Event-Id',
])('reserves %s', (name) => expect(() => check({ [name]: '1' })).toThrow(`headers.${name} is reserved`));

it.each(['', 'a b', 'a:', 'é', 'a\n'])('refuses the name %j', (name) => {
  expect(() => check({ ok: '1', [name]: '1' })).toThrow(
    'headers has a name that HTTP does not allow, in place 2',
  );
});

it.each(['a\r\nb: c', 'a\n', 'a\0', 'é', '\x7f', MASK, 'a'.repeat(4097)])(
  'refuses a bad value (case %#)',
  (value) => {
    expect(() => check({ a: value })).toThrow('headers.a ');
  },
);

it('refuses names that differ only by case', () => {
  expect(() => check({ token: '1', TOKEN: '2' })).toThrow('headers.TOKEN is given twice');
});
