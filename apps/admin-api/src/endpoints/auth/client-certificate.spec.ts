import { createCipheriv, createPrivateKey, pbkdf2Sync } from 'node:crypto';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { makeCertificate } from '../../../../../test/support/certificates.js';
import { checkClientCertificate } from './client-certificate.js';

const { cert, key } = await makeCertificate('client');
const given = { type: 'mtls', certificate: cert, privateKey: key } as const;
const tidy = checkClientCertificate(given, undefined);
const locked = { cipher: 'aes-256-cbc', passphrase: 'right' };

it('stores the same, however the PEM was encrypted and pasted', () => {
  const keys = (['pkcs8', 'sec1'] as const).flatMap((type) =>
    [{}, locked].map((lock) => String(createPrivateKey(key).export({ type, format: 'pem', ...lock }))),
  );
  const lineBreak = fc.constantFrom('\n', '\r\n', '\\n', '\\r\\n', ' ', '\n    ');
  fc.assert(
    fc.property(fc.constantFrom(...keys), lineBreak, fc.string(), (privateKey, newline, noise) => {
      const paste = (pem: string) => noise + pem.replaceAll('\n', newline) + noise;
      const pasted = {
        ...given,
        certificate: paste(cert),
        privateKey: paste(privateKey),
        passphrase: 'right',
      };
      expect(checkClientCertificate(pasted, undefined)).toEqual(tidy);
    }),
    { seed: 1, numRuns: 60 },
  );
}, 60_000);

it('lets the stored certificate pass once it has expired', () => {
  vi.setSystemTime(Date.now() + 365 * 86_400_000);
  onTestFinished(() => void vi.useRealTimers());

  expect(() => checkClientCertificate(given, undefined)).toThrow('expired at');
  expect(checkClientCertificate(tidy, tidy)).toEqual(tidy);
});

const hex = (text: string) => Buffer.from(text, 'hex');

function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const content = Buffer.concat(parts);
  return Buffer.from([tag, ...(content.length > 0x7f ? [0x81] : []), content.length, ...content]);
}

/** The key in PKCS #8, under PBKDF2 and AES. Rounds that will be refused are claimed but not spent. */
function encrypt(salt: Uint8Array, rounds: number): string {
  const iv = Buffer.alloc(16);
  const secret = pbkdf2Sync(locked.passphrase, salt, Math.min(rounds, 10_000), 32, 'sha1');
  const cipher = createCipheriv('aes-256-cbc', secret, iv);
  const plain = createPrivateKey(key).export({ type: 'pkcs8', format: 'der' });
  const digits = rounds.toString(16);
  const count = hex(digits.length % 2 ? `0${digits}` : /^[0-7]/.test(digits) ? digits : `00${digits}`);
  const derivation = der(0x30, hex('06092a864886f70d01050c'), der(0x30, der(0x04, salt), der(0x02, count)));
  const encryption = der(0x30, hex('060960864801650304012a'), der(0x04, iv));
  const scheme = der(0x30, hex('06092a864886f70d01050d'), der(0x30, derivation, encryption));
  const content = Buffer.concat([scheme, der(0x04, cipher.update(plain), cipher.final())]);
  const whole = Buffer.from([0x30, 0x82, content.length >> 8, content.length & 0xff, ...content]);
  return `-----BEGIN ENCRYPTED PRIVATE KEY-----${whole.toString('base64')}-----END ENCRYPTED PRIVATE KEY-----`;
}

it('opens a key of up to 10,000 rounds and refuses a costlier one, whatever its salt', () => {
  const rounds = fc.oneof(fc.integer({ min: 1, max: 10_000 }), fc.integer({ min: 10_001 }));
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 8, maxLength: 64 }), rounds, (salt, rounds) => {
      const check = () =>
        checkClientCertificate(
          { ...given, privateKey: encrypt(salt, rounds), passphrase: 'right' },
          undefined,
        );
      if (rounds > 10_000) expect(check).toThrow('too costly');
      else expect(check()).toEqual(tidy);
    }),
    { seed: 1, numRuns: 30 },
  );
}, 60_000);
