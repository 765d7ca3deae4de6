import { z } from 'zod';
import { policyDefinitionSchema } from '#domain/policy.js';
import { pageQuerySchema } from '../http/paging.js';
import { bodyOf, timeSchema } from '../http/schemas.js';

export const policyNameSchema = z
  .string()
  .regex(/^\w[\w.-]{0,99}$/, 'must be 1 to 100 letters, digits, ".", "_" and "-"');

export const policyResponseSchema = z
  .object({
    name: z.string(),
    builtIn: z.boolean(),
    ...policyDefinitionSchema.shape,
    createdAt: timeSchema.nullable(),
    updatedAt: timeSchema.nullable(),
  })
  .meta({ id: 'Policy' });
export type PolicyResponse = z.output<typeof policyResponseSchema>;

export const putPolicySchema = bodyOf(policyResponseSchema, policyDefinitionSchema);

export const policyQuerySchema = pageQuerySchema(policyNameSchema);
export type PolicyQuery = z.output<typeof policyQuerySchema>;
