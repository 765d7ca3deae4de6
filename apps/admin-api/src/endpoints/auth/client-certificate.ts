import { X509Certificate } from 'node:crypto';
import type { MtlsAuth } from '#domain/endpoint-auth.js';
import { secureContextOf } from '#egress/tls-identity.js';
import { Problem } from '../../problems/problem.js';
import type { GivenMtls } from './auth.schemas.js';
import { pemBlocks } from './pem.js';
import { readPrivateKey } from './private-key.js';

/** A certificate may have been issued just now, by a clock that is ahead. */
const CLOCK_SKEW_MS = 300_000;

const invalid = (fault: string) => Problem.inField('auth.certificate', fault);

/** The certificate as it is stored. The `stored` one may have expired, so that the rest can still be changed. */
export function checkClientCertificate(given: GivenMtls, stored: MtlsAuth | undefined): MtlsAuth {
  const chain = readCertificates('auth.certificate', given.certificate);
  const key = readPrivateKey(given.privateKey, given.passphrase);
  const own = chain.find((certificate) => certificate.checkPrivateKey(key));
  if (!own) throw Problem.inField('auth.privateKey', 'does not match the certificate');

  const auth: MtlsAuth = {
    type: 'mtls',
    certificate: [own, ...chain.filter((other) => other !== own)].join(''),
    privateKey: key.export({ type: 'pkcs8', format: 'pem' }).toString(),
    ca: given.ca ? readCertificates('auth.ca', given.ca).join('') : undefined,
  };
  if (auth.certificate !== stored?.certificate) checkDates(own);
  try {
    secureContextOf(auth);
  } catch (error) {
    throw invalid(
      `cannot be used for TLS: ${(error as { reason?: string }).reason ?? 'it is not supported'}`,
    );
  }
  return auth;
}

/** Anything else is dropped. Answers show these fields, and people paste files that hold the key too. */
function readCertificates(field: string, pasted: string): X509Certificate[] {
  const blocks = pemBlocks(pasted).filter(({ label }) => label === 'CERTIFICATE');
  if (blocks.length === 0 || blocks.length < pasted.split('BEGIN CERTIFICATE-').length - 1) {
    throw Problem.inField(field, 'must be certificates in PEM, each with its BEGIN and END lines');
  }
  return blocks.map(({ text }, index) => {
    try {
      return new X509Certificate(text);
    } catch {
      throw Problem.inField(field, `has a certificate that cannot be read, in place ${index + 1}`);
    }
  });
}

function checkDates({ validFrom, validTo }: X509Certificate): void {
  const [from, to] = [new Date(validFrom), new Date(validTo)];
  if (to.getTime() < Date.now()) throw invalid(`expired at ${to.toISOString()}`);
  if (from.getTime() > Date.now() + CLOCK_SKEW_MS) throw invalid(`is not valid until ${from.toISOString()}`);
}
