import { z } from 'zod';
import { scopes } from '#database/entities/api-key.entity.js';
import { descriptionSchema, timeSchema } from '../http/schemas.js';

export const scopesSchema = z.array(z.enum(scopes));

export const apiKeyResponseSchema = z
  .object({
    id: z.string(),
    description: z.string(),
    scopes: scopesSchema,
    lastCharacters: z.string().describe('The end of the key, to tell it from others.'),
    createdAt: timeSchema,
  })
  .meta({ id: 'ApiKey' });
export type ApiKeyResponse = z.output<typeof apiKeyResponseSchema>;

export const createdApiKeySchema = apiKeyResponseSchema
  .extend({ key: z.string().describe('Shown this once.') })
  .meta({ id: 'CreatedApiKey' });
export type CreatedApiKey = z.output<typeof createdApiKeySchema>;

export const newApiKeySchema = z.strictObject({
  scopes: scopesSchema.min(1),
  description: descriptionSchema.prefault(''),
});
export type NewApiKey = z.output<typeof newApiKeySchema>;
