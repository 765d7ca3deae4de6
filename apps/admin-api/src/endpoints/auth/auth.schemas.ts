import { z } from 'zod';
import { clientAuthentications } from '#domain/endpoint-auth.js';
import { storableText } from '#domain/names.js';
import { urlSchema } from '../../http/schemas.js';

const pemSchema = storableText.min(1).max(32_768);
const parameterSchema = storableText.trim().max(2048);

const oauth2Schema = z.strictObject({
  type: z.literal('oauth2'),
  tokenUrl: urlSchema.meta({ examples: ['https://example.com/oauth/token'] }),
  clientId: parameterSchema.min(1),
  clientSecret: parameterSchema.min(1).describe('Masked in answers. A mask keeps the stored value.'),
  clientAuthentication: z.enum(clientAuthentications).default('basic'),
  scope: parameterSchema.nullish().describe('Several are separated by spaces.'),
  audience: parameterSchema.nullish(),
});
export type GivenOAuth2 = z.output<typeof oauth2Schema>;

const mtlsSchema = z.strictObject({
  type: z.literal('mtls'),
  certificate: pemSchema.describe('PEM, with any intermediate certificates.'),
  privateKey: pemSchema.describe('PEM. Masked in answers. A mask keeps the stored value.'),
  passphrase: storableText.max(1000).nullish().describe('Opens privateKey, and is not kept.'),
  ca: pemSchema.nullish().describe("PEM. The only authorities trusted for the receiver's certificate."),
});
export type GivenMtls = z.output<typeof mtlsSchema>;

export const authSchema = z
  .discriminatedUnion('type', [oauth2Schema, mtlsSchema], {
    error: ({ code }) => (code === 'invalid_union' ? 'must be one of oauth2, mtls' : undefined),
  })
  .nullable()
  .describe('OAuth2 client credentials, or a client certificate. It is replaced as a whole.');
export type GivenAuth = z.output<typeof authSchema>;
