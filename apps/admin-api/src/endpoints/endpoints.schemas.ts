import { z } from 'zod';
import { durationSchema } from '#domain/duration.js';
import { endpointOptionsSchema } from '#domain/endpoint-options.js';
import { definitionNameSchema, storableText } from '#domain/names.js';
import { SECRET_PREFIX } from '#domain/signing.js';
import { endpointStatuses } from '#domain/states.js';
import { bodyOf, descriptionSchema, timeSchema, timestampFields, urlSchema } from '../http/schemas.js';
import { authSchema } from './auth/auth.schemas.js';

const MOST_HEADERS = 10;
const BASE64_KEY = /^[\w+/-]{11,}={0,2}$/;

const secretSchema = storableText
  .min(8)
  .max(512)
  .refine(
    (secret) => !secret.startsWith(SECRET_PREFIX) || BASE64_KEY.test(secret.slice(SECRET_PREFIX.length)),
    `must have a key of at least 8 bytes in base64 after ${SECRET_PREFIX}`,
  );

const headersSchema = z
  .record(z.string(), z.string())
  .refine((headers) => Object.keys(headers).length <= MOST_HEADERS, `must be at most ${MOST_HEADERS}`);

export const endpointResponseSchema = z
  .object({
    id: z.string(),
    url: z.string(),
    description: z.string(),
    eventTypes: z.array(z.string()),
    headers: z.record(z.string(), z.string()),
    auth: authSchema,
    status: z.enum(endpointStatuses),
    policy: z.string().nullable(),
    ...endpointOptionsSchema.shape,
    failingSince: timeSchema.nullable(),
    ...timestampFields,
  })
  .meta({ id: 'Endpoint' });
export type EndpointResponse = z.output<typeof endpointResponseSchema>;

export const createdEndpointSchema = endpointResponseSchema
  .extend({ secret: z.string() })
  .meta({ id: 'CreatedEndpoint' });
export type CreatedEndpoint = z.output<typeof createdEndpointSchema>;

const eventTypesSchema = z.array(storableText).min(1).max(50);

export const newEndpointSchema = bodyOf(
  endpointResponseSchema,
  z.strictObject({
    url: urlSchema,
    description: descriptionSchema.prefault(''),
    eventTypes: eventTypesSchema.default(['*']),
    headers: headersSchema.nullish(),
    auth: authSchema.optional(),
    secret: secretSchema.nullish(),
    status: z.enum(endpointStatuses).exclude(['DISABLED_FAILING']).default('ACTIVE'),
    policy: definitionNameSchema.nullable().default(null),
    ...endpointOptionsSchema.partial().shape,
  }),
);
export type NewEndpoint = z.output<typeof newEndpointSchema>;

export const endpointChangesSchema = bodyOf(
  endpointResponseSchema,
  z
    .strictObject({
      url: urlSchema,
      description: descriptionSchema,
      eventTypes: eventTypesSchema,
      headers: headersSchema.nullable().describe('Replaces all of them. A mask keeps the stored value.'),
      auth: authSchema,
      status: z.enum(endpointStatuses).describe('ACTIVE or PAUSED, or the status that it has.'),
      policy: definitionNameSchema.nullable(),
      ...endpointOptionsSchema.shape,
    })
    .partial(),
);
export type EndpointChanges = z.output<typeof endpointChangesSchema>;

export const rotationSchema = z.strictObject({
  overlap: durationSchema('0s', '7d').nullish().describe('How long the old secret signs too, up to 7d.'),
  secret: secretSchema.nullish().describe('The new secret, in place of a random one.'),
});
export type Rotation = z.output<typeof rotationSchema>;
