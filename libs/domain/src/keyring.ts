import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
export const KEY_ID_BYTES = 4;
const NONCE_END = KEY_ID_BYTES + 12;
const TAG_BYTES = 16;

const keyId = (key: Buffer) => hash('sha256', key, 'buffer').subarray(0, KEY_ID_BYTES);

/**
 * Encrypts under the first key and decrypts under any. A sealed value is key id, nonce, ciphertext and tag.
 * It is bound to its `owner`, so a value copied to another row does not open.
 * A column that stores such values belongs in `sealedColumns`, which `hookrail rekey` walks.
 */
export class Keyring {
  private readonly keys: { id: Buffer; key: Buffer }[];

  constructor(keys: readonly Buffer[]) {
    this.keys = keys.map((key) => ({ id: keyId(key), key }));
  }

  seal(value: unknown, owner: string): Buffer {
    const { id, key } = this.keys[0]!;
    const nonce = randomBytes(NONCE_END - KEY_ID_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(owner));
    return Buffer.concat([
      id,
      nonce,
      cipher.update(JSON.stringify(value)),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
  }

  /** Where the key that sealed a value stands among the keys, or -1. */
  positionOfKey(sealed: Buffer): number {
    return this.keys.findIndex(({ id }) => id.equals(sealed.subarray(0, KEY_ID_BYTES)));
  }

  open<Value>(sealed: Buffer, owner: string): Value {
    const found = this.keys[this.positionOfKey(sealed)];
    if (!found) throw new Error(`HOOKRAIL_ENCRYPTION_KEY lacks the key that encrypted ${owner}`);
    const decipher = createDecipheriv(CIPHER, found.key, sealed.subarray(KEY_ID_BYTES, NONCE_END))
      .setAAD(Buffer.from(owner))
      .setAuthTag(sealed.subarray(-TAG_BYTES));
    const text = Buffer.concat([decipher.update(sealed.subarray(NONCE_END, -TAG_BYTES)), decipher.final()]);
    return JSON.parse(text.toString()) as Value;
  }
}
