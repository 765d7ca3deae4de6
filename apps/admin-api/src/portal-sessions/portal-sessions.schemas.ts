import { z } from 'zod';
import { durationSchema } from '#domain/duration.js';
import { scopesSchema } from '../api-keys/api-keys.schemas.js';
import { timeSchema } from '../http/schemas.js';

export const portalSessionResponseSchema = z
  .object({ id: z.string(), scopes: scopesSchema, expiresAt: timeSchema, createdAt: timeSchema })
  .meta({ id: 'PortalSession' });
export type PortalSessionResponse = z.output<typeof portalSessionResponseSchema>;

export const createdPortalSessionSchema = portalSessionResponseSchema
  .extend({ url: z.string().describe("Opens the portal. It holds the session's token, shown this once.") })
  .meta({ id: 'CreatedPortalSession' });
export type CreatedPortalSession = z.output<typeof createdPortalSessionSchema>;

export const newPortalSessionSchema = z.strictObject({
  scopes: scopesSchema.min(1),
  expiresIn: durationSchema('1s', '24h').prefault('1h'),
});
export type NewPortalSession = z.output<typeof newPortalSessionSchema>;
