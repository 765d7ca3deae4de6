import { z } from 'zod';
import { bodyOf, timeSchema } from '../http/schemas.js';

export const sendingSchema = z
  .object({ paused: z.boolean(), pausedSince: timeSchema.nullable() })
  .meta({ id: 'Sending' });
export type Sending = z.output<typeof sendingSchema>;

export const sendingChangeSchema = bodyOf(sendingSchema, z.strictObject({ paused: z.boolean() }));
export type SendingChange = z.output<typeof sendingChangeSchema>;

export const toSending = (pausedSince: Date | null): Sending => ({
  paused: pausedSince !== null,
  pausedSince: pausedSince?.toISOString() ?? null,
});
