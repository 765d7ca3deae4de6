import { z } from 'zod';
import { definitionNameSchema } from '#domain/names.js';
import { signatureProfileSchema } from '#domain/signature-profile.js';
import { pageQuerySchema } from '../http/paging.js';
import { bodyOf, timestampFields } from '../http/schemas.js';

export const profileResponseSchema = z
  .object({ name: z.string(), ...signatureProfileSchema.shape, ...timestampFields })
  .meta({ id: 'SignatureProfile' });
export type ProfileResponse = z.output<typeof profileResponseSchema>;

export const putProfileSchema = bodyOf(profileResponseSchema, signatureProfileSchema);

export const profileQuerySchema = pageQuerySchema(definitionNameSchema);
export type ProfileQuery = z.output<typeof profileQuerySchema>;
