import { z } from 'zod';
import { eventIdSchema, eventTypeSchema, orderingKeySchema } from '#domain/names.js';
import { attemptErrorCodes, deliveryStatuses } from '#domain/states.js';
import { pageQuerySchema } from '../http/paging.js';
import { anyCaseOf, idSchema, periodFields, timeSchema } from '../http/schemas.js';

const statusListSchema = z.array(anyCaseOf(deliveryStatuses));

const statusesSchema = z.union([z.string(), z.array(z.string())]).transform((lists, context) => {
  const statuses = statusListSchema.safeParse([lists].flat().join(',').split(','));
  if (statuses.success) return statuses.data;
  context.addIssue(`must be any of ${deliveryStatuses.join(', ')}, separated by commas`);
  return z.NEVER;
});

export const deliveryQuerySchema = pageQuerySchema(z.int(), idSchema).extend({
  status: statusesSchema.optional(),
  endpointId: idSchema.optional(),
  eventId: eventIdSchema.optional(),
  orderingKey: orderingKeySchema.optional(),
  type: eventTypeSchema.optional(),
  ...periodFields,
});
export type DeliveryQuery = z.output<typeof deliveryQuerySchema>;

export const testSchema = z.strictObject({
  type: eventTypeSchema
    .nullish()
    .describe('Whose example to send. By default, the first that the endpoint takes.'),
  confirm: z.boolean().nullish().describe('Must be true for an endpoint whose format is raw.'),
});
export type TestRequest = z.output<typeof testSchema>;

const outcomeFields = {
  durationMs: z.int().nullable(),
  responseStatus: z.int().nullable(),
  responseBody: z.string().nullable(),
  errorCode: z.enum(attemptErrorCodes).nullable(),
  errorMessage: z.string().nullable(),
};

const attemptSchema = z
  .object({
    number: z.int(),
    startedAt: timeSchema,
    responseHeaders: z.record(z.string(), z.string()).nullable(),
    ...outcomeFields,
  })
  .meta({ id: 'Attempt' });
export type AttemptResponse = z.output<typeof attemptSchema>;

export const deliveryResponseSchema = z
  .object({
    id: z.string(),
    endpointId: z.string(),
    eventId: z.string(),
    type: z.string(),
    orderingKey: z.string().nullable(),
    status: z.enum(deliveryStatuses),
    isTest: z.boolean(),
    attemptCount: z.int(),
    resendCount: z.int(),
    lastAttemptAt: timeSchema.nullable(),
    nextAttemptAt: timeSchema.nullable(),
    waitingFor: z
      .string()
      .nullable()
      .describe('On an ordered endpoint, the delivery of its key that goes first.'),
    ...outcomeFields,
    createdAt: timeSchema,
  })
  .meta({ id: 'Delivery' });
export type DeliveryResponse = z.output<typeof deliveryResponseSchema>;

export const deliveryDetailSchema = deliveryResponseSchema
  .extend({ requestBody: z.string().nullable(), attempts: z.array(attemptSchema) })
  .meta({ id: 'DeliveryDetail' });
export type DeliveryDetail = z.output<typeof deliveryDetailSchema>;

/** It may be kept for an `Idempotency-Key`, so it has no body that could be erased. */
export const resentDeliverySchema = deliveryResponseSchema
  .omit({ responseBody: true })
  .meta({ id: 'ResentDelivery' });
export type ResentDelivery = z.output<typeof resentDeliverySchema>;
