import { createPrivateKey } from 'node:crypto';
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

it('refuses a key that asks for too many rounds', () => {
  const der = createPrivateKey(key).export({ type: 'pkcs8', format: 'der', ...locked });
  const costly = der.toString('hex').replace('02020800', '0203200000');
  const privateKey = `-----BEGIN ENCRYPTED PRIVATE KEY-----${Buffer.from(costly, 'hex').toString('base64')}-----END ENCRYPTED PRIVATE KEY-----`;

  expect(() => checkClientCertificate({ ...given, privateKey, passphrase: 'right' }, undefined)).toThrow(
    'too costly',
  );
});
