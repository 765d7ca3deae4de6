import { z } from 'zod';

/** Reads one from text, such as a setting or a query parameter. */
export function wholeNumberSchema(least: number, most: number) {
  const fault = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number(fault).int(fault).min(least, fault).max(most, fault);
}
