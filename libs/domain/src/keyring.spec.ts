import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { Keyring } from './keyring.js';

const [older, newer] = [randomBytes(32), randomBytes(32)];
const sealed = new Keyring([older]).seal({ secret: 'whsec_a' }, 'whe_1');

it('opens what an older key sealed', () => {
  expect(sealed.includes('whsec_a')).toBe(false);
  expect(new Keyring([newer, older]).open(sealed, 'whe_1')).toEqual({ secret: 'whsec_a' });
});

it('names the setting when the key is gone', () => {
  expect(() => new Keyring([newer]).open(sealed, 'whe_1')).toThrow('HOOKRAIL_ENCRYPTION_KEY');
});

it("opens neither another owner's value nor a changed one", () => {
  const changed = Buffer.from(sealed);
  changed[20] ^= 1;
  expect(() => new Keyring([older]).open(sealed, 'whe_2')).toThrow('authenticate');
  expect(() => new Keyring([older]).open(changed, 'whe_1')).toThrow('authenticate');
});
