import { createHmac, createSecretKey, randomBytes, type KeyObject } from 'node:crypto';

export const SECRET_PREFIX = 'whsec_';

export const newSigningSecret = (): string => SECRET_PREFIX + randomBytes(32).toString('base64');

/** `whsec_` is followed by the key in base64. Any other secret is plain text, whose bytes are the key. */
export function signingKey(secret: string): KeyObject {
  const isEncoded = secret.startsWith(SECRET_PREFIX);
  return createSecretKey(
    isEncoded ? Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64') : Buffer.from(secret),
  );
}

/** One signature of the `webhook-signature` header, as in Standard Webhooks 1.0. */
export function sign(key: KeyObject, id: string, timestampSeconds: number, body: Buffer): string {
  return `v1,${createHmac('sha256', key).update(`${id}.${timestampSeconds}.`).update(body).digest('base64')}`;
}
