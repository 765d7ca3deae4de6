import { generate } from 'selfsigned';

const DAY_MS = 86_400_000;

export interface Certificate {
  cert: string;
  key: string;
}

interface Wishes {
  /** Without one, it is self-signed. */
  issuer?: Certificate;
  isAuthority?: boolean;
  /** From today. */
  days?: [from: number, to: number];
}

/** A certificate whose common name and only host name is `name`. */
export async function makeCertificate(name: string, wishes: Wishes = {}): Promise<Certificate> {
  const { issuer, isAuthority = false, days = [-1, 30] } = wishes;
  const made = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    ca: issuer,
    notBeforeDate: new Date(Date.now() + days[0] * DAY_MS),
    notAfterDate: new Date(Date.now() + days[1] * DAY_MS),
    extensions: [
      { name: 'basicConstraints', cA: isAuthority, critical: true },
      { name: 'subjectAltName', altNames: [{ type: 2, value: name }] },
    ],
  });
  return { cert: made.cert, key: made.private };
}

export const mtls = ({ cert, key }: Certificate, more?: object) => ({
  type: 'mtls',
  certificate: cert,
  privateKey: key,
  ...more,
});
