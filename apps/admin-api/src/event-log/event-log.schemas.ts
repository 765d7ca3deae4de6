import { z } from 'zod';
import { deliveryResponseSchema } from '../deliveries/deliveries.schemas.js';
import { pageQuerySchema } from '../http/paging.js';
import { periodFields, timeSchema } from '../http/schemas.js';

export const eventQuerySchema = pageQuerySchema(z.int()).extend(periodFields);
export type EventQuery = z.output<typeof eventQuerySchema>;

export const eventResponseSchema = z
  .object({
    id: z.string(),
    type: z.string(),
    orderingKey: z.string().nullable(),
    occurredAt: timeSchema,
    createdAt: timeSchema,
  })
  .meta({ id: 'Event' });
export type EventResponse = z.output<typeof eventResponseSchema>;

export const skipMessages = {
  BEFORE_DELIVER_FROM: "The event occurred before the endpoint's deliverFrom",
  ENDPOINT_CREATED_LATER: 'The endpoint was created after this event arrived',
  ENDPOINT_DISABLED: 'The endpoint was disabled when this event arrived',
  FILTERED_OUT: "The event's data did not match the endpoint's filter when it arrived",
  TYPE_NOT_SUBSCRIBED: 'The endpoint did not subscribe to this type when the event arrived',
};
export type SkipReason = keyof typeof skipMessages;

export const eventDetailSchema = eventResponseSchema
  .extend({
    data: z.unknown().describe('As it was published, byte for byte. Null once the body has expired.'),
    bodyExpired: z.boolean(),
    deliveries: z.array(deliveryResponseSchema),
    skipped: z
      .array(
        z.object({
          endpointId: z.string(),
          reason: z.enum(Object.keys(skipMessages) as SkipReason[]),
          message: z.string(),
        }),
      )
      .describe('Each other endpoint of the workspace, and why it has no delivery.'),
  })
  .meta({ id: 'EventDetail' });
export type EventDetail = z.output<typeof eventDetailSchema>;
