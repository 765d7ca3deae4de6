import { z } from 'zod';

const EARLIEST_MS = Date.parse('0001-01-01');
const LATEST_MS = Date.parse('+010000-01-01');

export const workspaceIdSchema = z
  .string()
  .regex(/^[!-~]{1,255}$/, 'must be 1 to 255 printable ASCII characters with no spaces');

export const eventIdSchema = z
  .string()
  .regex(/^[ -~]{1,255}$/, 'must be 1 to 255 printable ASCII characters');

export const eventTypeSchema = z
  .string()
  .max(255, 'must be at most 255 characters')
  .regex(/^[\w:/-]+(\.[\w:/-]+)*$/, 'must be words joined by dots, such as payment.paid');

/** Of something that the operator defines, such as a policy. */
export const definitionNameSchema = z
  .string()
  .regex(/^\w[\w.-]{0,99}$/, 'must be 1 to 100 letters, digits, ".", "_" and "-"');

/** Text that PostgreSQL stores as given: it refuses NUL, and half a surrogate pair has no UTF-8 form. */
export const storableText = z
  .string()
  .refine((text) => !text.includes('\0') && !/\p{Cs}/u.test(text), 'must be valid Unicode without NUL');

export const orderingKeySchema = storableText
  .min(1, 'must not be empty')
  .max(255, 'must be at most 255 characters');

/** Whether a time has a four-digit year, which `occurredAt` needs to compare as text. */
export const isPrintableTime = (ms: number): boolean => ms >= EARLIEST_MS && ms < LATEST_MS;

/** An RFC 3339 time, with the variations that common libraries print, as epoch milliseconds. */
export const instantSchema = z
  .string()
  .overwrite((text) =>
    text
      .trim()
      .toUpperCase()
      .replace(/(?<=^.{10}) /, 'T')
      .replace(
        /(?<=T[\d:.]{1,30}) ?([+-]\d\d):?(\d\d)?$/,
        (_, hours, minutes = '00') => `${hours}:${minutes}`,
      ),
  )
  .check(z.iso.datetime({ offset: true, error: 'must be a time with a zone, such as 2027-01-02T10:00:00Z' }))
  // V8 misreads a fraction of ten digits or more that starts with a zero. Only a long text can hold one.
  .transform((text) => Date.parse(text.length > 30 ? text.replace(/(?<=\.\d{3})\d+/, '') : text))
  .refine(isPrintableTime, 'is out of range');
