import { z } from 'zod';
import { definitionNameSchema } from '#domain/names.js';
import { policyDefinitionSchema } from '#domain/policy.js';
import { pageQuerySchema } from '../http/paging.js';
import { bodyOf, timeSchema } from '../http/schemas.js';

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

export const policyQuerySchema = pageQuerySchema(definitionNameSchema);
export type PolicyQuery = z.output<typeof policyQuerySchema>;
