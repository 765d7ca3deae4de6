import { z } from 'zod';
import { instantSchema, storableText } from '#domain/names.js';

/** An id that Hookrail gave out. Any other text simply names nothing. */
export const idSchema = storableText;

/** For answers. */
export const timeSchema = z.string().meta({ format: 'date-time' });

export const timestampFields = { createdAt: timeSchema, updatedAt: timeSchema };

export const descriptionSchema = storableText
  .max(2000)
  .nullable()
  .transform((text) => text ?? '');

export const urlSchema = storableText
  .trim()
  .max(2048)
  // The parser would drop a line break in silence, and call another URL than the one on show.
  // Not `URL.canParse`: once Node 20 has optimised it, it refuses hosts with letters such as `ç`.
  .refine(
    (text) => URL.parse(text) !== null && !/\p{Cc}/u.test(text),
    'must be a URL such as https://example.com/hooks',
  )
  .meta({ examples: ['https://example.com/hooks'] });

/** The `+` of a zone reads as a space in a query, unless it was escaped. */
export const queryTimeSchema = z
  .string()
  .overwrite((text) => text.replace(/(?<=:\d\d(\.\d{1,9})?) (?=\d\d:?\d\d$)/, '+'))
  .meta({ format: 'date-time' })
  .pipe(instantSchema)
  .transform((ms) => new Date(ms));

/** Of a list that can be narrowed by creation time. `until` is not included. */
export const periodFields = { since: queryTimeSchema.optional(), until: queryTimeSchema.optional() };

export const anyCaseOf = <const Words extends readonly string[]>(words: Words) =>
  z.preprocess((word) => (typeof word === 'string' ? word.trim().toUpperCase() : word), z.enum(words));

/** A request body that may carry the read-only fields of its resource, so that an answer can be sent back. */
export function bodyOf<Body extends z.ZodObject>(resource: z.ZodObject, body: Body) {
  const isReadOnly = (field: string) =>
    Object.hasOwn(resource.shape, field) && !Object.hasOwn(body.shape, field);
  return z.preprocess((value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([field]) => !isReadOnly(field)));
  }, body);
}
