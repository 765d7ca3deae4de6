/** A second signature, in the form that the receivers of another sender already check. */
import { createHmac, createSecretKey, type KeyObject } from 'node:crypto';
import { z } from 'zod';
import type { Credentials } from './credentials.js';
import { storableText } from './names.js';

const PLACEHOLDER = /(\{\w+\})/;
/** An item of a list, such as the last of `t={timestamp},v1={signature}`. */
const SIGNATURE_ITEM = /([,;] ?)\w+=\{signature\}(?=$|[,;])|^\w+=\{signature\}([,;] ?)/;

/** The text between placeholders, and the placeholders, in order. */
const partsOf = (template: string) => template.split(PLACEHOLDER).filter(Boolean);

function templateOf(required: string) {
  const known = [required, '{id}', '{timestamp}'];
  return storableText
    .max(200)
    .refine((text) => text.split(required).length === 2, `must hold ${required} once`)
    .refine(
      (text) => partsOf(text).every((part) => !PLACEHOLDER.test(part) || known.includes(part)),
      `may use only ${known.join(', ')}`,
    );
}

export const signatureProfileSchema = z.strictObject({
  header: z
    .string()
    .describe('The name of the header.')
    .meta({ examples: ['x-hub-signature-256'] }),
  signed: templateOf('{body}').default('{body}').describe('What is signed: {body}, {id} and {timestamp}.'),
  value: templateOf('{signature}')
    .regex(/^[ -~]*$/, 'must be printable ASCII on one line')
    .default('{signature}')
    .describe("The header's value: {signature}, {id} and {timestamp}."),
  hash: z.enum(['sha256', 'sha512', 'sha1']).default('sha256'),
  encoding: z.enum(['hex', 'base64', 'base64url']).default('hex'),
});
export type SignatureProfile = z.output<typeof signatureProfileSchema>;

/** Unlike a Standard Webhooks key, it is the secret's whole text, `whsec_` and all. */
const keyOf = (secret: string) => createSecretKey(Buffer.from(secret));

/** A profile with an endpoint's secrets. */
export class ProfileSigner {
  private readonly key: KeyObject;
  private readonly previous: { key: KeyObject; untilMs: number } | undefined;
  private readonly signed: string[];
  private readonly value: string[];
  private readonly overlapValue: string[];

  constructor(
    readonly profile: SignatureProfile,
    { secret, previous }: Pick<Credentials, 'secret' | 'previous'>,
  ) {
    this.key = keyOf(secret);
    this.previous = previous && { key: keyOf(previous.secret), untilMs: previous.untilMs };
    this.signed = partsOf(profile.signed);
    this.value = partsOf(profile.value);
    this.overlapValue = partsOf(duringOverlap(profile.value));
  }

  headerValue(id: string, nowMs: number, body: Buffer): string {
    const fill = (part: string) =>
      part === '{id}' ? id : part === '{timestamp}' ? String(Math.floor(nowMs / 1000)) : part;
    const signWith = (key: KeyObject) => {
      const hmac = createHmac(this.profile.hash, key);
      for (const part of this.signed) hmac.update(part === '{body}' ? body : fill(part));
      return hmac.digest(this.profile.encoding);
    };
    const { previous } = this;
    return (previous && nowMs < previous.untilMs ? this.overlapValue : this.value)
      .map((part) => {
        if (part === '{signature}') return signWith(this.key);
        return part === '{previous}' ? signWith(previous!.key) : fill(part);
      })
      .join('');
  }
}

/** A list gets an item for each secret. A lone signature stays with the old one, which its receiver is sure to have. */
function duringOverlap(value: string): string {
  const withPrevious = (text: string) => text.replace('{signature}', '{previous}');
  if (!SIGNATURE_ITEM.test(value)) return withPrevious(value);
  return value.replace(SIGNATURE_ITEM, (item) => item + withPrevious(item));
}
