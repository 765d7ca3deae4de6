import { z } from 'zod';
import { filterSchema } from './filters/filter-schema.js';
import { definitionNameSchema, instantSchema } from './names.js';

/** How an endpoint wants its deliveries. Options that hold a secret are among its credentials instead. */
export const endpointOptionsSchema = z.object({
  maxInFlight: z.int().min(1).max(1000).describe('The most requests open at once.'),
  rateLimit: z.int().min(1).max(100_000).nullable().describe('The most requests a second.'),
  ordered: z
    .boolean()
    .describe('Deliveries that share an orderingKey go one at a time, in publishing order.'),
  filter: filterSchema.nullable().describe("Conditions on the event's data, as a MongoDB query."),
  format: z.enum(['envelope', 'raw']).describe("With raw, the body is the event's data alone."),
  signatureProfile: definitionNameSchema.nullable().describe('Adds the signature header of this profile.'),
  deliverFrom: instantSchema
    .transform((ms) => new Date(ms).toISOString())
    .pipe(z.string().meta({ format: 'date-time' }))
    .nullable()
    .describe('Events that occurred before this time become no deliveries.'),
});

export type EndpointOptions = z.output<typeof endpointOptionsSchema>;

const defaultOptions: EndpointOptions = {
  maxInFlight: 64,
  rateLimit: null,
  ordered: false,
  filter: null,
  format: 'envelope',
  signatureProfile: null,
  deliverFrom: null,
};

/** Only what was given is stored. */
export type StoredOptions = Partial<EndpointOptions>;

export const resolveOptions = (stored: StoredOptions): EndpointOptions => ({ ...defaultOptions, ...stored });

/** The options among the fields of a request. */
export const optionsIn = (fields: StoredOptions): StoredOptions =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => Object.hasOwn(defaultOptions, name)));
