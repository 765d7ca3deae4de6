import ms, { type StringValue } from 'ms';
import { z } from 'zod';

export const toMilliseconds = (duration: string): number => Math.round(ms(duration as StringValue));

/** A number and a unit, such as `250ms` or `5d`, within bounds. It stays text. */
export function durationSchema(least: string, most: string) {
  return z
    .string()
    .trim()
    .regex(/^\d[\d.]{0,15} ?[A-Za-z]{1,12}$/, {
      error: 'must be a number and a unit, such as 250ms, 2s, 5m, 1h or 5d',
      abort: true,
    })
    .refine(
      (text) => toMilliseconds(text) >= toMilliseconds(least) && toMilliseconds(text) <= toMilliseconds(most),
      `must be from ${least} to ${most}, in ms, s, m, h or d`,
    );
}
