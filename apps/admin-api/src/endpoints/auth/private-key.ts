import { createPrivateKey, type KeyObject } from 'node:crypto';
import { MASK } from '#domain/masking.js';
import { Problem } from '../../problems/problem.js';
import { pemBlocks } from './pem.js';

/** Opening a key blocks the process for as many rounds as it asks. This allows Java's default, a few milliseconds. */
const MOST_ROUNDS = 10_000;
const SCRYPT_OID = Buffer.from('06092b06010401da47040b', 'hex');
const [INTEGER, OCTETS, OID, SEQUENCE] = [0x02, 0x04, 0x06, 0x30];

const invalid = (fault: string) => Problem.inField('auth.privateKey', fault);

export function readPrivateKey(pasted: string, passphrase: string | null | undefined): KeyObject {
  const block = pemBlocks(pasted).find(({ label }) => label.endsWith('PRIVATE KEY'));
  if (!block) throw invalid('must be a private key in PEM, with its BEGIN and END lines');
  const isPkcs8 = block.label === 'ENCRYPTED PRIVATE KEY';
  const isEncrypted = isPkcs8 || block.text.includes('DEK-Info:');
  if (isEncrypted && (!passphrase || passphrase === MASK)) {
    throw Problem.inField('auth.passphrase', 'is required, since the key is encrypted');
  }
  if (isPkcs8 && (block.der.includes(SCRYPT_OID) || roundsOf(block.der) > MOST_ROUNDS)) {
    throw invalid('is damaged, or too costly to decrypt; give it without a passphrase');
  }
  try {
    return createPrivateKey({
      ...(isPkcs8 ? { key: block.der, format: 'der', type: 'pkcs8' } : { key: block.text }),
      passphrase: isEncrypted ? passphrase! : undefined,
    });
  } catch {
    throw isEncrypted
      ? Problem.inField('auth.passphrase', 'does not open the key')
      : invalid('cannot be read');
  }
}

/** In each of PKCS #8's schemes, the rounds are the first integer, after only names and a salt. */
function roundsOf(der: Buffer): number {
  for (let at = 0; at + 2 < der.length;) {
    const tag = der[at++];
    const length = der[at++]!;
    if (tag === SEQUENCE) at += length > 0x7f ? length & 0x7f : 0;
    else if ((tag === OID || tag === OCTETS) && length <= 0x7f) at += length;
    else if (tag === INTEGER && length <= 4) return Number(`0x0${der.toString('hex', at, at + length)}`);
    else break;
  }
  return Infinity;
}
