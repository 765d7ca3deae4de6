import { z } from 'zod';
import { operatorScopes } from '#database/entities/operator-key.entity.js';
import { storableText } from '#domain/names.js';
import { apiKeyResponseSchema, createdApiKeySchema } from '../api-keys/api-keys.schemas.js';

export const newOperatorKeySchema = z.strictObject({
  name: storableText.trim().min(1).max(200).describe('Who or what uses it, as the audit log will say.'),
  scope: z.enum(operatorScopes),
});
export type NewOperatorKey = z.output<typeof newOperatorKeySchema>;

export const operatorKeyResponseSchema = apiKeyResponseSchema
  .pick({ id: true, lastCharacters: true, createdAt: true })
  .extend({ name: z.string(), scope: z.enum(operatorScopes) })
  .meta({ id: 'OperatorKey' });
export type OperatorKeyResponse = z.output<typeof operatorKeyResponseSchema>;

export const createdOperatorKeySchema = operatorKeyResponseSchema
  .extend({ key: createdApiKeySchema.shape.key })
  .meta({ id: 'CreatedOperatorKey' });
export type CreatedOperatorKey = z.output<typeof createdOperatorKeySchema>;
